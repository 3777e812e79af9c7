/ When only the mean is asked, a total that the game only adds to is carried as its mean /
mean(fractions({ n set 1; while not chance(0.1) { n += 1 }; n }))  /* → 10 */
mean(fractions({ n set 0; gold set 0; while d6 < 6 { n += 1; gold += d4 - 3 }; {n: n, gold: 2 * gold} }))  /* → {"n":5,"gold":-5} */
mean(fractions({ m set 3; n set 0; while m > 0 and m < 10 { m += choose([-1, 1]); n += 1 }; given(m = 10); n }))  /* → 91/3 */
mean(fractions({ m set 3; n set 0; while m > 0 and m < 10 { m += choose([-1, 1]); n += 1 }; if[m = 10, n, 0] }))  /* → 91/10 */
mean(exact({ hp set 5; n set 0; while hp > 0 { hp -= d2!; n += 1 }; n }))  /* → 2.4375 */

/ The visits to every square of a board /
round(mean(exact({ v set 40 # 0; p set 0; for i in 1..30 { p set (p + 2d6) % 40; if p = 30 { p set 10 }; v[p] += 1 }; v }))[10], 6)  /* → 1.526615 */
mean(fractions({ v set 4 # 0; p set 2; while p > 0 and p < 4 { v[p] += 1; p += choose([-1, 1]) }; v }))  /* → [0, 1, 2, 1] */

/ A total that the game tests, or that the result is not linear in, keeps its values /
mean(fractions({ t set 0; for i in 1..100 { t += d6 - 3 }; (t - 50) * (t - 50) }))  /* → 875/3 */
mean(fractions({ n set 1; while not chance(0.1) { n += 1 }; n * n }))  /* error: no end */

/ A log that is only counted or searched, a record that is updated whole, and exploding dice /
round(mean(exact({ v set []; p set 0; for i in 1..30 { p set (p + 2d6) % 40; if p = 30 { p set 10 }; v set append(v, p) }; map(0..39, s -> count(v, s)) }))[10], 6)  /* → 1.526615 */
mean(fractions({ h set []; while 6 not in h { h set append(h, d6) }; [len(h), sum(h), count(h < 3)] }))  /* → [6, 21, 2] */
mean(fractions({ g set {m: 10, n: 0}; while g.m in 1..19 { g set update(merge(g, {n: g.n + 1}), g.m + choose([-1, 1]), "m") }; g.n }))  /* → 100 */
mean(fractions(3d6! + 1))  /* → 68/5 */
