/ A player never sees more than the view, whenever the card is drawn /
best({ secret set d4; decide(1..4, null) = secret }).value                /* → 0.25 */
best(decide(1..4, null) = d4).value                                       /* → 0.25 */
best({ deck set shuffle(1..4); decide(1..4, null) = first(deck) }).value  /* → 0.25 */
best({ deck set shuffle(1..4); decide(1..4, take(deck, 2)) = last(deck) }).value   /* → 0.5 */
best({ dice set 3 # d4; decide(1..4, max(dice)) = dice[0] }).value        /* → 0.46875 */

/ Guessing by halves, with a view that is a summary /
guess gets {
  secret set d7; low set 1; high set 7; tries set 0
  while true {
    tries += 1
    local n set decide(low..high, [low, high])
    if n = secret { return -tries }
    if n < secret { low set n + 1 } else { high set n - 1 }
  }
}
plan set best(guess); follow(plan.strategy); [mean(fractions(guess)), plan.gap]   /* → [-17/7, 0] */

/ A bandit: one arm pays half the time, and the other either 10% or 90% /
bandit gets {
  odds set choose([0.1, 0.9]); seen set [0, 0]; won set 0
  for left in [3, 2, 1] {
    if decide(["known", "new"], {left: left, seen: seen}) = "known" { won += chance(0.5) }
    else { local paid set 0 + chance(odds); seen[paid] += 1; won += paid }
  }
  won
}
plan set best(bandit); [plan.value, plan.gap]      /* → [1.82, 0] */

/ Red or black, turned card by card, and stop when you like /
turned gets {
  reds set 0; blacks set 0
  for card in shuffle({red: 3, black: 3}) {
    if decide(["stop", "turn"], [reds, blacks]) = "stop" { break }
    if card = "red" { reds += 1 } else { blacks += 1 }
  }
  reds - blacks
}
best(turned).value                                 /* → 0.85 */

/ Going on for ever would pay only someone who saw the coin /
best({ n set 0; while true { coin set d2; local call set decide([1, 2, 0], null); if call = 0 { return n }; n += if[call = coin, 1, -2] } }).value   /* → 0 */

/ A view that forgets: the driver cannot tell the two exits apart /
drive gets { if decide(["off", "on"], null) = "off" { return 0 }; if decide(["off", "on"], null) = "off" { 4 } else { 1 } }
plan set best(drive)                               /* warning: not proven best … could gain 3 */
[plan.value, plan.gap]                             /* → [1, 3] */
best({ door set d2; while decide([1, 2], null) != door {}; 1 })   /* error: no strategy was found that ends */

/ Moves made at once call for a mix /
beats set [[0, -1, 2], [1, 0, -1], [-2, 1, 0]]
plan set best(beats[decide(0..2, null, 0)][decide(0..2, null, 1)] * [1, -1])
[plan.strategy.chance, plan.gap]                   /* → [[0.25, 0.5, 0.25, 0.25, 0.5, 0.25], 0] */
keys(plan.strategy[0])                             /* → ["player", "view", "choice", "chance", "margin"] */

/ What two players with secrets may not do /
pennies(view) gets (decide([0, 1], view, 0) = decide([0, 1], view, 1)) * [1, -1]
round(best(pennies(1)).value, 3)                   /* → [0.5, -0.5] */
best(pennies(1) + pennies(2))                      /* error: two histories share the view 2 … at the view 1 */
best({ while d2 = 1 { if pennies(1)[0] = 1 { return [1, -1] } }; [0, 0] })   /* error: hidden … can repeat */

/ A fair bet that may be made for ever is worth nothing /
best({ n set 0; while true { die set d3; local call set decide(0..3, null); if call = 0 { return n }; n += if[call = die, 0.2, -0.1] } }).value   /* → 0 */

/ Dice that nobody has seen hide nothing, although they are rolled before the choice /
gamble(seat) gets { local next set d6; if decide([true, false], null, seat) { next } else { 3 } }
best([gamble(0), gamble(1), gamble(2)]).value      /* → [3.5, 3.5, 3.5] */
race(is_early) gets {
  seat set 0
  while true {
    local early set d4
    local is_bold set decide([true, false], null, seat)
    local roll set if[is_early, early, d4]
    if roll = 4 or is_bold and roll = 3 { return [seat = 0, seat = 1] }
    if is_bold and roll = 1 { return [seat = 1, seat = 0] }
    seat set 1 - seat
  }
}
round([best(race(true)).value[0], best(race(false)).value[0]], 9)   /* → [0.6, 0.6] */
