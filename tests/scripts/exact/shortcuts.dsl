/ Each of these has far too many ways to fall for them to be listed /
round(exact(len(unique(23 # d365)) < 23)[true], 9)  /* → 0.507297234 */
mean(exact(count(2000 # chance(0.3))))  /* → 600 */
mean(exact({ pool set 40 # d10; count(pool >= 8) - count(pool = 1) }))  /* → 8 */
mean(exact({ target set d6; hits set count((30 # d6) >= target); count((hits # d6) > 3) }))  /* → 8.75 */
mean(exact({ kept set 4 + d2; sum(highest(30 # d10, kept)) > 0 }))  /* → 1 */
mean(exact({ changes set 0; last_flip set 0; for flip in (200 # d2) { changes += flip != last_flip; last_flip set flip }; changes }))  /* → 100.5 */
fractions({ hand set sample(0..51, 13); count(floor(hand / 13) = 0) })[13]  /* → 1/635013559600 */

/ What the result does not use is dead, in an array or a record too /
game gets { g set {hp: 3, turns: 0}; while g.hp > 0 { g.turns += 1; g.hp -= d2 - 1 }; g }
[fractions(game.hp), mean(exact(game.turns))]  /* → [{0:1}, 6] */
fractions({ rows set [{hp: d2}, {hp: 0}]; rows.hp set d2 + 2; rows[0].hp })  /* → {3:1/2,4:1/2} */
fractions({ word set choose(["ab", "cd"]); word[0] set choose(["x", "y"]); word[1] })  /* → {"b":1/2,"d":1/2} */

/ Order counts wherever it is used /
fractions(sum((2 # d2) * [1, 10]))  /* → {11:1/4,12:1/4,21:1/4,22:1/4} */
fractions({ a set 2 # d2; b set 2 # d2; count(a > b) })  /* → {0:9/16,1:3/8,2:1/16} */
fractions({ d set if[d2 = 1, {a: 1, b: 2}, {b: 2, a: 1}]; first(keys(d)) })  /* → {"a":1/2,"b":1/2} */

/ Code held in data /
weapons set [{damage: quote(d4)}, {damage: quote(d6!)}]
mean(exact(choose(weapons).damage))  /* → 3.35 */
mean(fractions({ die set if[d2 = 1, quote(d4), quote(d8)]; die - die + die }))  /* → 7/2 */
mean(fractions({ f(n) gets if[n = 0, 0, d2 + f(n - 1)]; f(30) }))  /* → 45 */
fractions({ n set d2; mean(fractions(sum(n # d6))) })  /* → {7/2:1/2,7:1/2} */

/ Refusals /
exact(shuffle(1..52))  /* error: too many states … simulate */
exact({ hand set sample(1..52, 13); sort(hand) })  /* error: too many states … hand … simulate */
exact(6 / (d6 - 1))  /* error: zero */
exact(normal(0, 1))  /* error: normal … simulate */
exact(mean(simulate(10, d6)))  /* error: simulate … cannot be listed */

/ Operations that go along a deck turn over one card at a time /
mean(fractions(index_of(shuffle({ace: 4, other: 48}), "ace") + 1))  /* → 53/5 */
mean(fractions(first(where(shuffle(flatten(4 # 1..13)) = 1))))  /* → 48/5 */
fractions(all(shuffle(1..12) != 1..12))[true]  /* → 16019531/43545600 */
fractions(max(cumsum(40 # choose([-1, 1]))) <= 0)[true] * 2^40 = combinations(40, 20)  /* → true */
fractions(count(cumsum(40 # choose([-1, 1])) > 0))[0] * 2^40 = combinations(40, 20)  /* → true */
fractions(last(cumsum(2 # choose([0.5, 1]))))  /* → {1:1/4,1.5:1/2,2:1/4} */
fractions(index_of(sample([1, 2], d2 - 1), 1))  /* → {null:3/4,0:1/4} */
exact(shuffle(1..3) = [1, 2])  /* error: length */
exact(first(where((3 # d2) = 2)))  /* error: empty */

/ Bridge: the points in a hand, and its longest suit, with the other hands left undealt /
mean(fractions(sum(max(sample(flatten(4 # 2..14), 13) - 10, 0))))  /* → 10 */
cards set flatten(map(1..4, suit -> map(2..14, rank -> {suit: suit, rank: rank})))
fractions(max(values(tally(first(deal(cards, 4, 13)).suit))))[13]  /* → 1/158753389900 */
fractions({ [n, e, s, w] set deal(cards, 4, 13); count(n.rank = 14) + count(s.rank = 14) })[4]  /* → 46/833 */

/ Only the end of a history is in the state, with its length as a counter /
fractions({ s set ""; while take(s, -3) not in ["HHT", "THH"] { s += choose(["H", "T"]) }; take(s, -3) })  /* → {"HHT":1/4,"THH":3/4} */
mean(exact({ s set ""; while "HTH" not in s { s += choose(["H", "T"]) }; len(s) }))  /* → 10 */
mean(exact({ h set []; while len(h) < 2 or h[-1] != h[len(h) - 2] { h set append(h, d6) }; len(h) }))  /* → 7 */
mean(exact({ rolls set [d6]; while last(rolls) != 6 { rolls set append(rolls, d6) }; sum(rolls) }))  /* → 21 */
earlier set [1, 2, 3]
fractions({ for i in 1..2 { earlier set append(earlier, d2) }; [len(earlier), earlier[-3], last(earlier)] })  /* → {[5,3,1]:1/2,[5,3,2]:1/2} */
exact({ h set []; for i in 1..2 { h set append(h, d2) }; h[-3] })  /* error: -3 */
exact({ if d2 = 1 { unset set [d2]; unset set append(unset, last(unset)) }; len(unset) })  /* error: null */
mean(exact({ seen set []; while "f" not in seen { seen set append(seen, choose(split("abcdef", ""))) }; len(seen) }))  /* → 6 */

/ A shortcut is dropped where it would not pay, and loses no error /
mean(fractions(sum(sum(deal((1..52) % 2, 8, 3)))))  /* → 12 */
mean(fractions({ k set shuffle(1..7); t set 0; for x in 1..7 { t += index_of(k, x) * x }; t }))  /* → 84 */
exact(first(where(shuffle([1, 1]) / [1, 0])))  /* error: zero */
