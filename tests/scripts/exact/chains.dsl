/ The craps pass line /
craps gets {
  throws set 1
  point set 2d6
  if point in [7, 11] { return true }
  if point in [2, 3, 12] { return false }
  while true {
    roll set 2d6
    throws += 1
    if roll = point { return true }
    if roll = 7 { return false }
  }
}
[fractions(craps)[true], mean(fractions(if[craps, 1, -1]))]  /* → [244/495, -7/495] */
round(mean(exact({ craps; throws })) * 165, 9)  /* → 557 */
fractions({ craps; throws })  /* error: exact */

/ Craps, by recursion /
chase(point) gets { local roll set 2d6; if[roll = point, true, roll = 7, false, chase(point)] }
fractions({ out set 2d6; if[out in [7, 11], true, out in [2, 3, 12], false, chase(out)] })[true]  /* → 244/495 */

/ Gambler's ruin /
ruin(start, goal, p) gets {
  money set start
  bets set 0
  while money > 0 and money < goal {
    money += if[chance(p), 1, -1]
    bets += 1
  }
  money = goal
}
[fractions(ruin(10, 20, 1 / 2))[true], mean(exact({ won set ruin(10, 20, 1 / 2); bets }))]  /* → [1/2, 100] */
fractions(ruin(10, 20, 18 / 38))[true]  /* → 3486784401/13486784401 */
round([mean(exact({ won set ruin(10, 20, 18 / 38); bets })), 1237510963810 / 13486784401], 9)  /* → [91.757303077, 91.757303077] */
[exact(ruin(500, 1000, 0.5))[true], fractions(ruin(500, 1000, 0.5))[true]]  /* → [0.5, 1/2] */

/ The coupon collector /
collect(faces, roll) gets {
  seen set []
  rolls set 0
  while len(seen) < faces {
    seen set unique(append(seen, roll))
    rolls += 1
  }
  rolls
}
rolls_needed set exact(collect(6, quote(d6)))
[mean(rolls_needed), variance(rolls_needed), median(rolls_needed)]  /* → [14.7, 38.99, 13] */
round(at_most(rolls_needed, 12) * 3779136, 5)  /* → 1654565 */
fractions(len(unique(12 # d6)) = 6)[true]  /* → 1654565/3779136 */
round([mean(exact(collect(11, quote(2d6)))), 769767316159 / 12574325400], 9)  /* → [61.217384764, 61.217384764] */
mean(exact({ rolls set []; while len(unique(rolls)) < 3 { rolls set append(rolls, d3) }; len(rolls) }))  /* → 5.5 */
mean(exact({ got set 6 # false; n set 0; while not all(got) { got[d6 - 1] set true; n += 1 }; n }))  /* → 14.7 */

/ Risk, a whole battle /
battle(a, d) gets {
  rounds set 0
  while a > 0 and d > 0 {
    attack set reverse(sort(min(3, a) # d6))
    defence set reverse(sort(min(2, d) # d6))
    for i in 0..min(len(attack), len(defence)) - 1 {
      if attack[i] > defence[i] { d -= 1 } else { a -= 1 }
    }
    rounds += 1
  }
  [a > 0, rounds]
}
mean(exact(battle(5, 5)))  /* → [0.506202829, 3.92046544378] */
mean(exact(battle(10, 10)))  /* → [0.567592872135, 8.21340715758] */
mean(exact(battle(30, 30)))  /* → [0.676113632632, 26.4145399165] */
round(mean(fractions(battle(10, 10))) * 1e9, 0)  /* → [567592872, 8213407158] */

/ Chutes and Ladders /
ladders set {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
chutes set {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}
jumps set merge(ladders, chutes)
move(square) gets {
  local next set square + d6
  if[next > 100, square, get(jumps, next, next)]
}
solo gets {
  square set 0
  turns set 0
  while square < 100 { square set move(square); turns += 1 }
  turns
}
length set exact(solo)
[mean(length), min(length)]  /* → [39.2251223082, 7] */
max(length)  /* error: max … tail */
race gets {
  squares set [0, 0]
  player set 0
  while true {
    squares[player] set move(squares[player])
    if squares[player] = 100 { return player }
    player set 1 - player
  }
}
exact(race)[0]  /* → 0.50791159387 */
exact(choose(length) <= choose(length))[true]  /* → 0.50791159387 */
jumps set merge(remove_at(jumps, 47), {48: 26})
mean(exact(solo))  /* → 39.5983656402 */

/ Tail calls that come back to a state /
ruin(x) gets if[x = 0, false, x = 6, true, ruin(x + choose([-1, 1]))]
fractions(ruin(2))[true]  /* → 1/3 */

/ A large component that mixes slowly: by symmetry, each wall is as likely /
wander gets {
  [x, y] set [0, 0]
  while abs(x) < 30 and abs(y) < 30 { if chance(0.5) { x += choose([-1, 1]) } else { y += choose([-1, 1]) } }
  x = 30
}
exact(wander)[true]  /* → 0.25 */

/ Recursion that waits on itself has fractions too /
reroll gets { local r set d6; if r = 1 { r set reroll }; r }
fractions(reroll)  /* → {2:1/5,3:1/5,4:1/5,5:1/5,6:1/5} */
duel gets if[d6 = 6, true, not duel]
fractions([duel, duel])[[true, true]]  /* → 36/121 */
seat gets if[d4 = 1, 0, (1 + seat) % 3]
fractions(seat)  /* → {0:16/37,1:12/37,2:9/37} */
walk(x) gets if[x = 0, 0, x = 5, 1, 0 + walk(x + if[d3 = 1, 1, -1])]
fractions([walk(2), walk(4)])[[1, 1]]  /* → 45/961 */
ping gets if[d2 = 1, true, not pong]; pong gets if[d3 = 1, true, not ping]
fractions(ping)[true]  /* → 3/4 */

/ A call that waits on itself twice over may have no fraction, and one that is stuck has no answer /
dies_out gets if[d3 = 1, true, dies_out and dies_out]
fractions(dies_out)  /* error: exact */
stuck(x) gets if[x = 0, 0, 0 * stuck(if[x = 1, d3 - 1, x])]
fractions(stuck(1))  /* error: exact */
