/ Ability scores /
score gets 4d6kh3
odds set fractions(score)
[mean(odds), odds[18], at_least(odds, 15)]  /* → [15869/1296, 7/432, 25/108] */
exact(any((6 # score) = 18))[true]  /* → 0.0933678835276 */
exact(18 in (6 # score))[true]  /* → 0.0933678835276 */
mean(fractions({ dice set 4 # d6; sum dice - min dice }))  /* → 15869/1296 */
mean(fractions(4 # d6 |> sort |> drop(1) |> sum))  /* → 15869/1296 */

/ De Méré's two bets /
fractions(any((4 # d6) = 6))[true]  /* → 671/1296 */
exact(any(24 # 2d6 = 12))[true]  /* → 0.491403876131 */
exact({ won set false; for throw in 1..24 { if d6 = 6 and d6 = 6 { won set true } }; won })[true]  /* → 0.491403876131 */

/ Blades in the Dark /
action(n) gets {
  if n = 0 {
    best set min(2 # d6)
    return if[best <= 3, "bad", best <= 5, "partial", "full"]
  }
  dice set n # d6
  if[count(dice, 6) >= 2, "critical", max(dice) = 6, "full", max(dice) >= 4, "partial", "bad"]
}
row(n) gets { local odds set fractions(action(n)); [odds.bad, odds.partial, odds.full, odds.critical] }
row(0)  /* → [3/4, 2/9, 1/36, 0] */
row(1)  /* → [1/2, 1/3, 1/6, 0] */
row(2)  /* → [1/4, 4/9, 5/18, 1/36] */
row(3)  /* → [1/8, 49/108, 25/72, 2/27] */
row(4)  /* → [1/16, 34/81, 125/324, 19/144] */

/ Risk, one roll: the armies that the defender loses /
fractions(count(highest(3 # d6, 2) > highest(2 # d6, 2)))  /* → {0:2275/7776,1:2611/7776,2:1445/3888} */

/ Monty Hall /
switching_wins(knows) gets {
  prize set d3
  opened set if knows { choose(filter([2, 3], door -> door != prize)) } else { choose([2, 3]) }
  given(opened = 3 and prize != 3)
  prize = 2
}
[fractions(switching_wins(true))[true], fractions(switching_wins(false))[true]]  /* → [2/3, 1/2] */

/ Yahtzee /
fractions(len(unique(5 # d6)) = 1)[true]  /* → 1/1296 */
reroll gets {
  best set argmax(tally(dice))
  kept set dice[dice = best]
  dice set concat(kept, (5 - len(kept)) # d6)
}
fractions({ dice set 5 # d6; reroll; reroll; all(dice = dice[0]) })[true]  /* → 347897/7558272 */
rolls_needed gets {
  dice set 5 # d6
  rolls set 1
  while len(unique(dice)) > 1 { reroll; rolls += 1 }
  rolls
}
round([mean(exact(rolls_needed)), 191283 / 17248], 10)  /* → [11.0901553803, 11.0901553803] */
in_place gets {
  dice set 5 # d6
  for roll in 2..3 {
    best set modes(dice)[0]
    dice set map(dice, die -> if[die = best, die, d6])
  }
  max(values(tally(dice))) = 5
}
fractions(in_place)[true]  /* → 347897/7558272 */

/ Savage Worlds /
trait set exact(max(d8!, d6!))
[at_least(trait, 4), round(at_least(trait, 8) * 288, 9)]  /* → [0.8125, 71] */
round([exact(max(d4!, d6!) >= 6)[true] * 96, exact(max(d6!, d6!) >= 6)[true] * 36], 9)  /* → [31, 11] */
mean(exact(d6!))  /* → 4.2 */
ace(explosions) gets { local roll set d6; if[roll = 6 and explosions > 0, 6 + ace(explosions - 1), roll] }
[mean(fractions(ace(2))), mean(exact(ace(9)))]  /* → [301/72, 4.19999993054] */

/ Big keep pools /
at_least(exact(sum(highest(10 # d10!, 5))), 40)  /* → 0.652816363863 */
exact(10d10!kh5 >= 40)[true]  /* → 0.652816363863 */
mean(exact(100d20kh10))  /* → 193.690200699 */
mean(exact({ pool set 100 # d20; best set highest(pool, 10); sum(best) }))  /* → 193.690200699 */
mean(exact(100 # d20 |> sort |> reverse |> take(10) |> sum))  /* → 193.690200699 */
