/ Decisions in callbacks and repetitions /
reroll(die) gets if[decide([true, false], die), die, d6]
best(sum(map(2 # d6, reroll))).value                        /* → 8.5 */
best(sum(3 # reroll(d6))).value                             /* → 12.75 */
best(sum(filter([-1, 2, 3], x -> decide([true, false], x)))).value   /* → 5 */
best(reduce(1..3, (a, b) -> decide([a + b, a * b], [a, b]))).value    /* → 9 */
best(first(sort([3, 7, 5], x -> decide([0, 1], x)))).value  /* → 7 */

/ In code that is held in data /
reroll(die) gets if[decide([true, false], die), die, d6]
cards set {plain: quote(d6), lucky: quote(reroll(d6))}
best(cards[choose(keys(cards))]).value                      /* → 3.875 */
moves set [n -> { total += n; total += reroll(d6) }, n -> total += reroll(d6) + reroll(d6)]
best({ total set 0; for n in 1..2 { moves[d2 - 1](n) }; total }).value   /* → 14.25 */

/ In recursion /
offer(left) gets { local roll set d6; if left = 0 or decide([true, false], [left, roll]) { roll } else { offer(left - 1) } }
round(best(offer(2)).value * 3, 9)                          /* → 14 */
tree(depth) gets if[depth = 0, d2, if[decide([true, false], depth), tree(depth - 1) + tree(depth - 1), 2]]
best(tree(3)).value                                         /* → 12 */
wins(n, seat) gets n > 0 and not wins(n - decide(1..min(n, 2), n, seat), 1 - seat)
best(wins(7, 0) * [1, -1]).value                            /* → [1, -1] */

/ Totals are rewards, however they are kept, so none of these has a bound /
step gets decide([true, false], null) and d4 > 1
best({ n set 0; while step { n += 2 }; n }).value                         /* → 6 */
best({ n set 0; while step { n set 0.1 + n }; 10 * n + 1 }).value         /* → 4 */
best({ a set 0; b set 0; while step { a += 3; b += d3 }; (a - b) / 2 }).value   /* → 1.5 */
best({ g set {n: 0, on: true}; while g.on { g.on set step; g.n += d3 }; g.n }).value   /* → 8 */
best({ s set [0, 0]; while step { s[d2 - 1] += d3 }; s }).value           /* → [3, 3] */
best({ s set [0, 0]; while step { s[d2 - 1] += 1 }; sum(s) }).value       /* → 3 */
best({ s set [0, 0]; while step { s[d4 > 1] += 1 }; s[1] - s[0] }).value  /* error: index */
best({ s set [0, 0]; while step { s[min(1, d4 - 1)] += 1 }; s[1] - s[0] }).value   /* → 1.5 */
best({ n set 0; while step { n += 1 }; {me: n, bank: -n}.me }).value      /* → 3 */
best({ n set 0; while step { n += 1 }; n * [1, -1] }).value               /* → [3, -3] */
best({ n set 0; while true { if not step { return n }; n += 1; if d2 = 1 { return n + 1 } } }).value   /* → 1.8 */
leg gets { local n set 0; while step { n += 1 }; n }
best(leg + leg + sum(2 # leg) + sum(map(1..2, i -> leg))).value           /* → 18 */
best({ rows set 2 # {n: 0, at: 0}; while step { local i set d2 - 1; rows[i].n += 1; rows[i].at set 1 }; rows.n }).value   /* → [1.5, 1.5] */

/ A total that the payoff is not linear in is state /
best({ n set 0; for i in 1..3 { n += decide([0, 1], [i, n]) }; -(n - 2)^2 }).value   /* → 0 */
best({ n set 0; for i in 1..3 { n += d2; if decide([true, false], [i, n]) { return n }; if d3 = 1 { return 0 } }; n }).value * 18   /* → 37 */
best({ n set 1; for i in 1..3 { n set 2 * n + decide([0, 1], i) }; n }).value   /* → 15 */

/ A recursion that adds on its way back may come round without bound /
turns(left) gets if[left <= 0, 0, 1 + turns(left - if[decide([true, false], left), 3 * (d2 = 1), 1])]
best(-turns(4)).value                                       /* → -3 */
walk(left) gets { if left <= 0 { return 0 }; return walk(left - if[decide([true, false], left), 3 * (d2 = 1), 1]) - 2 }
best(walk(4)).value                                         /* → -6 */
