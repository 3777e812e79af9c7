/ A pool is drawn only as far as the game looks. Each of these has far too many ways to be listed /

/ Rerolled and filtered /
mean(fractions({ r set 30 # d6; r set map(r, x -> if[x = 1, d6, x]); count(r >= 3) }))  /* → 70/3 */
mean(fractions({ r set 30 # d6; count(concat(r[r > 1], count(r = 1) # d6) >= 3) }))  /* → 70/3 */
mean(fractions({ r set 30 # d6; r[r = 1] set count(r = 1) # d6; count(r >= 3) }))  /* → 70/3 */
mean(fractions({ r set 30 # d6; r[r = 1] set count(r = 1) # d6; first(r) + last(r) }))  /* → 47/6 */
mean(fractions({ r set 30 # d6; count(r, x -> if[x = 1, d6, x] >= 3) }))  /* → 70/3 */
mean(fractions({ hits set 0; for x in (30 # d6) { if x = 1 { x set d6 }; hits += x >= 3 }; hits }))  /* → 70/3 */
round(mean(exact(sum(highest(map(60 # d10, x -> if[x <= 2, d10, x]), 30)))), 9)  /* → 250.875746624 */
mean(fractions(len(where((30 # d10) > 7))))  /* → 9 */

/ In pairs, and against the best of another pool /
mean(fractions(count((8 # d6) > (8 # d6))))  /* → 10/3 */
mean(fractions(sum((1..20) * (20 # d2))))  /* → 315 */
round(mean(exact({ a set 5 # d20; b set 5 # d20; [count(a > max(b)), count(b > max(a))] })), 6)  /* → [0.713539, 0.713539] */
round(mean(exact({ a set 5 # d20; b set 5 # d20; len(filter(a, x -> x > max(b))) })), 6)  /* → 0.713539 */

/ Matching sets /
round(mean(exact(max(values(tally(20 # d10))))), 6)  /* → 4.409856 */
round(mean(exact({ sets set tally(20 # d10); last(sort(values(sets))) })), 6)  /* → 4.409856 */
round(mean(exact(len(filter(tally(20 # d10), n -> n >= 2)))), 6)  /* → 6.08253 */
round(mean(exact(len(tally(23 # d365)) < 23)), 6)  /* → 0.507297 */

/ By rank /
round(mean(exact(last(sort(20 # d20)))), 6)  /* → 19.465454 */
round(mean(exact(sum(drop(sort(10 # d20), 7)))), 6)  /* → 50.549241 */
round(mean(exact(median(11 # d20) >= 15)), 6)  /* → 0.078225 */
round(mean(exact({ sorted set sort(11 # d20); sorted[5] >= 15 })), 6)  /* → 0.078225 */
round(mean(exact(sort(11 # d20, face -> -face)[5] >= 15)), 6)  /* → 0.078225 */
fractions(max(shuffle([1, -1]), face -> face * face))  /* → {-1:1/2,1:1/2} */
fractions(max(shuffle([1, -1]), abs))  /* → {-1:1/2,1:1/2} */

/ With a function for each element /
mean(fractions(sum(30 # d6, face -> face * face)))  /* → 455 */
fractions({ r set 3 # d2; any(r, face -> face > mean(r)) })  /* → {false:1/4,true:3/4} */
mean(fractions(count(zip(8 # d6, 8 # d6), pair -> pair[0] > pair[1])))  /* → 10/3 */
mean(fractions({ a set 8 # d6; b set 8 # d6; count(0..len(a) - 1, i -> a[i] > b[i]) }))  /* → 10/3 */
mean(fractions({ t set 0; for i, face in (12 # d6) { t += i * (face > 3) }; t }))  /* → 33 */

/ Hands /
fractions({ h set sample(concat(24 # 0, 1..18, 1..18), 10); s set h[h > 0]; len(unique(s)) < len(s) })[true]  /* → 8849879/22398701 */
mulligan gets {
  [h, rest] set cut(shuffle({W: 12, U: 12, key: 4, spell: 32}), 7)
  h set without(h, first(h))
  c set concat(h, take(rest, 5))
  count(drop(c, -2) in ["W", "U"]) >= 3 and count(c in ["W", "U"]) <= 6
}
round(mean(exact(mulligan)), 6)  /* → 0.711224 */

/ A huge die that is only compared /
fractions(d1431000000 <= 715500000)[true]  /* → 1/2 */
fractions({ x set d1000000000; if[x <= 25e7, "a", x in 25e7 + 1..5e8, "b", x * 2 = 15e8, "c", "d"] })  /* → {"a":1/4,"b":1/4,"c":1/1000000000,"d":499999999/1000000000} */

/ A pool keeps its order wherever that can show /
fractions(product(shuffle([0.1, 0.2, 0.3])) = 0.006)  /* → {false:1/3,true:2/3} */
fractions(values(sum(shuffle([{a: 1, b: 2}, {b: 3, a: 1}])))[0])  /* → {2:1/2,5:1/2} */
fractions(first(keys(max(2 # choose([{a: 1, b: 2}, {b: 2, a: 1}])))))  /* → {"a":1/2,"b":1/2} */
fractions(stringify(first(sort(shuffle([0.5, number("1/2")])))))  /* → {"0.5":1/2,"1/2":1/2} */

/ The right side of `and` may give a quote /
weapons set [{magic: true, hit: quote(d6)}, {magic: false, hit: quote(d8)}]
fractions({ x set choose(weapons); d20 > 10 and x.magic })  /* → {false:3/4,true:1/4} */

/ A sum that is plainly too large is refused at once /
exact(sum(100000000 # d20))  /* error: too many states … simulate */

/ A loop forgets the positions and the faces that it has passed /
mean(fractions({ a set 8 # d6; b set 8 # d6; n set 0; for i in 0..7 { if a[i] > b[i] { n += 1 } }; n }))  /* → 10/3 */
mean(fractions({ r set 30 # d6; for i in 0..29 { if r[i] = 1 { r[i] set d6 } }; count(r >= 3) }))  /* → 70/3 */
mean(fractions({ r set []; for i in 1..30 { r set append(r, d6) }; count(r >= 3) }))  /* → 20 */
mean(fractions({ r set []; for x in (30 # d6) { r set append(r, if[x = 1, d6, x]) }; count(r >= 3) }))  /* → 70/3 */
round(mean(exact({ r set 20 # d10; max(map(1..10, face -> count(r, face))) })), 6)  /* → 4.409856 */
round(mean(exact({ a set sort(10 # d10); b set sort(10 # d10); count(a > b) })), 9)  /* → 3.647976394 */
round(mean(exact({ a set sort(10 # d10); b set sort(10 # d10); n set 0; for i in 0..9 { n += a[i] > b[i] }; n })), 9)  /* → 3.647976394 */

/ A pool that is asked more than one thing /
round(mean(exact({ p set 11 # d20; [median(p) >= 15, max(p) > 0] })), 6)  /* → [0.078225, 1] */

/ A die that an endless loop keeps changing still comes back to its states /
fractions({ r set 2 # d2; while d2 = 1 { r set map(r, x -> if[d3 = 1, 1, x]) }; count(r = 2) })[2]  /* → 9/56 */
