/ Questions about a whole pool, one after another. Each value is also what listing every pool gives /

/ A summary, and then other questions /
mean(fractions({ p set 9 # d6; t set sum(p); if[t > 30, count(p = 6), max(p) - min(p)] }))  /* → 1714391/559872 */
mean(fractions({ p set sample(dict(1..9, 3), 7); len(unique(p)) * sum(highest(p, 3)) + median(p) }))  /* → 2068119/16445 */
mean(fractions({ p set concat(4 # d4, 4 # d6, [2, 2]); m set max(values(tally(p))); m * sum(p % 3) }))  /* → 338227/6912 */

/ A face that the answer has ruled out raises no error /
mean(fractions({ p set (9 # d6) - 1; if[sum(p) > 41, count(60 / p > 12), 0] }))  /* → 55/1119744 */

/ The pool may be changed after it is asked about /
mean(fractions({ p set 9 # d6; t set sum(p); p set without(p, max(p)); t * max(p) }))  /* → 189585361/1119744 */
mean(fractions({ p set 9 # d6; t set sum(p) % 2; p set map(p, x -> if[x = 1, d6, x]); t * count(p > 4) }))  /* → 7/4 */
mean(fractions({ p set 9 # d6; t set 0; for i in 1..4 { t += sum(p) * max(p) % 2; p set append(p, d2) }; t }))  /* → 13681225/40310784 */

/ Loops over faces: two in a row, downwards, with a break, and looking ahead /
mean(fractions({ h set sample(dict(1..9, 3), 7); 2 * any(1..9, r -> count(h, r) = 3) + any(1..6, s -> all((s..s + 3) in h)) }))  /* → 1439/2530 */
mean(fractions({ p set 9 # d6; b set 0; for f in [6, 5, 4, 3] { if count(p = f) >= 3 { b set f; break } }; b * sum(p) }))  /* → 54648727/559872 */
mean(fractions({ p set 9 # d6; p set p[p > 1]; count(1..6, f -> count(p != f) > 6) * len(unique(p)) }))  /* → 56480675/5038848 */
mean(fractions({ a set 4 # d6; b set 5 # d6; sum(map(1..6, f -> max(0, count(a, f) - count(b, f)))) }))  /* → 3330875/1679616 */

/ Through a tally, or through the pool's own dice /
mean(fractions({ t set tally(9 # d6); s set 0; for f in keys(t) { if t[f] > 1 { s += f * t[f] } }; s }))  /* → 9022937/373248 */
mean(fractions({ p set 9 # d6; sum(filter(p, x -> count(p, x) > 1)) }))  /* → 9022937/373248 */
mean(fractions({ p set 9 # d6; argmax(tally(p)) }))  /* → 2532383/839808 */
mean(fractions({ p set 4 # d4; first(map(p, x -> count(p, x) * x)) }))  /* → 35/8 */
mean(fractions({ p set 4 # choose([0.5, 1, 2]); count(p, x -> count(p, x) > 1) }))  /* → 76/27 */

/ Sorted pools in pairs /
mean(fractions({ a set highest(6 # d5, 4); b set highest(5 # d4, 4); 3 * count(a > b) - count(b > a) }))  /* → 15147257/2000000 */
mean(fractions({ a set sort(4 # d6); b set sort(4 # d6); sum(sign(a + 1 - b)) * max(a) }))  /* → 2364911/209952 */

/ The lowest die is rerolled, with and without its place showing /
mean(fractions({ p set 5 # d6; p[argmin(p)] set d6; sum(highest(p, 3)) }))  /* → 110993/7776 */
mean(fractions({ p set 4 # d4; p[argmin(p)] set d4; first(p) }))  /* → 93/32 */

/ These have far too many multisets to list, and are checked against Icepool /
round(mean(exact({ h set sample(dict(1..13, 4), 13); max(values(tally(h))) >= 3 and any(1..9, s -> all((s..s + 4) in h)) })), 8)  /* → 0.19770552 */
round(mean(exact(count(sort(10 # d10) > sort(10 # d10)))), 8)  /* → 3.64797639 */

/ The same hand as records, as a table of counts, and with an inner loop /
pack set flatten(map(1..13, r -> map(["S", "H", "D", "C"], s -> {rank: r, suit: s})))
round(mean(exact({ h set sample(pack, 13); any(1..13, r -> count(h, c -> c.rank = r) >= 3) and any(1..9, s -> all(s..s + 4, r -> r in h.rank)) })), 8)  /* → 0.19770552 */
round(mean(exact({ c set 14 # 0; for x in sample(dict(1..13, 4), 13) { c[x] += 1 }; max(c) >= 3 and any(1..9, s -> all(c[s..s + 4] > 0)) })), 8)  /* → 0.19770552 */
round(mean(exact({ h set sample(pack, 13); f set false; for s in 1..9 { ok set true; for k in 0..4 { if s + k not in h.rank { ok set false } }; if ok { f set true } }; f and max(map(values(group_by(h, c -> c.rank)), len)) >= 3 })), 8)  /* → 0.19770552 */
exact({ c set 6 # 0; for x in 9 # d6 { c[x] += 1 }; max(c) })  /* error: 6 */

/ Opposed pools by way of a count, pairs from `zip`, and recursion over a pool /
round(mean(exact({ a set 5 # d20; b set 5 # d20; count(a, x -> len(filter(b, y -> y >= x)) = 0) })), 6)  /* → 0.713539 */
round(mean(exact(count(zip(sort(6 # d6), sort(6 # d6)), p -> p[0] > p[1]))) - mean(exact(count(sort(6 # d6) > sort(6 # d6)))), 9)  /* → 0 */
total(a) gets if[len(a) = 0, 0, first(a) + total(drop(a, 1))]
mean(fractions(total(30 # d6)))  /* → 105 */

/ A position that is also used for something else /
mean(fractions({ p set 3 # (d3 - 1); n set 0; for i in 0..2 { n += p[p[i]] * (i + 1) }; n }))  /* → 20/3 */

/ The different faces, kept in a variable, do not make the order of the pool matter /
mean(fractions({ p set 12 # d6; u set unique(p); count(u, x -> x > min(p)) })) = mean(fractions(len(unique(12 # d6)) - 1))  /* → true */
mean(fractions({ p set 12 # d10; a set 0; b set 0; for f in unique(p) { local n set count(p, f); if n = 2 { a += 1 }; if n > b { b set n } }; a + b })) = mean(fractions({ t set values(tally(12 # d10)); count(t, 2) + max(t) }))  /* → true */
