/ A remainder of a count, however the count is kept /
fractions({ t set 0; while d6 < 6 - t % 2 { t set 1 + t }; t % 2 })  /* → {0:3/8,1:5/8} */
fractions({ g set {t: 0}; while d6 < 6 - g.t % 2 { g.t += 1 }; g.t % 2 })  /* → {0:3/8,1:5/8} */
fractions({ g set [[0]]; while d6 < 6 - g[0][0] % 2 { g[0][0] -= 3 }; g[0][0] % 2 })  /* → {0:3/8,1:5/8} */
later(n) gets n + 1
fractions({ t set 0; while d6 < 6 - t % 2 { t set later(t) }; t % 2 })  /* → {0:3/8,1:5/8} */
turns(t) gets if[d6 < 6 - t % 2, turns(t + 1), t % 2]
fractions(turns(0))  /* → {0:3/8,1:5/8} */
fractions({ p set 0; while true { p += 2d6; if p % 40 = 30 { break } }; p % 40 })  /* → {30:1} */
fractions({ x set 0; while d2 = 1 { x set 2 * x + d2 }; x % 2 })  /* → {0:3/4,1:1/4} */

/ A counter, in a record or on the way back from a recursion /
round(mean(exact({ g set {m: 50, n: 0}; while g.m > 0 and g.m < 100 { g.m += choose([-1, 1]); g.n += 1 }; g.n })), 4)  /* → 2500 */
bet(g) gets {m: g.m + choose([-1, 1]), n: g.n + 1}
round(mean(exact({ g set {m: 5, n: 0}; while g.m % 10 != 0 { g set bet(g) }; g.n })), 4)  /* → 25 */
bets(m) gets if[m = 0 or m = 20, 0, 1 + bets(m + choose([-1, 1]))]
round(mean(exact(bets(10))), 4)  /* → 100 */
rolls gets { if d6 = 6 { return 0 }; rolls + d6 }
round(mean(exact(rolls)), 6)  /* → 17.5 */
serve(lead) gets if[abs(lead) = 2, 0, 1 + receive(lead + choose([-1, 1]))]
receive(lead) gets 1 + serve(lead + choose([-1, 1]))
round(mean(exact(serve(0))), 6)  /* → 4 */

/ The end of a history /
flips(h) gets if["HTH" in h, len(h), flips(h + choose(["H", "T"]))]
round(mean(exact(flips(""))), 6)  /* → 10 */
round(mean(exact({ h set ""; while "H,T,H" not in h { h set h + choose(["H", "T"]) + "," }; len(h) / 2 })), 6)  /* → 10 */
round(mean(exact({ g set {h: []}; while not same(take(g.h, -2), [2, 2]) { g.h set append(g.h, d2) }; len(g.h) })), 6)  /* → 6 */

/ A deck in a record /
mean(fractions({ g set {deck: shuffle(1..52)}; first(g.deck) }))  /* → 53/2 */
turn_over(g) gets { g.total += first(g.deck); g.deck set drop(g.deck, 1); g }
mean(fractions({ g set {deck: shuffle(1..20), total: 0}; for i in 1..3 { g set turn_over(g) }; g.total }))  /* → 63/2 */

/ Dice and strategies in data merge as they go /
foes set [{hit: quote(sum(30 # d6))}, {hit: quote(sum(30 # d4))}, {hit: 0}]
mean(fractions(choose(foes).hit))  /* → 60 */
rolling(n) gets total -> { for i in 1..n { total += d6 }; total }
mean(fractions(choose([rolling(20), rolling(40)])(1)))  /* → 106 */
states set {up: n -> if[d2 = 1, n % 2, states[choose(["up", "down"])](n + 1)], down: n -> states.up(n + 2)}
fractions(states.up(0))  /* → {0:2/3,1:1/3} */
