unit(damage) gets {damage: damage}; ogre set unit(quote(2d8 + 4)); mean(exact(if[d20 > 10, ogre.damage, 0])) /* warning: quote(damage) */
kept(damage) gets {damage: quote(damage)}; mean(fractions(kept(quote(2d8 + 4)).damage)) /* → 13 */
once(damage) gets {damage: damage()}; once(quote(d1)) /* → {"damage":1} */
boss(hit) gets unit(hit); boss(quote(d6)) /* warning: quote(hit) */
arm(u, weapon) gets { u.weapon set weapon; u }; arm({}, quote(d6)) /* warning: quote(weapon) */
equip(w) gets held set w; equip(quote(d6)) /* warning: quote(w) */
pair(name, die) gets [name, die]; pair("a", quote(d6)) /* warning: quote(die) */
pack(n, bite) gets map(1..n, i -> {id: i, bite: bite}); pack(2, quote(d6)) /* warning: quote(bite) */
rat(bite: quote(d4)) gets {bite: bite}; rat() /* warning: quote(bite) */
axes set [quote(d6), quote(d8)]; map(axes, a -> {hit: a}) /* warning: quote(a) */

best_of(die) gets max([die, die]); two(die) gets [die, die]; test(die) gets { r set die; r > 0 and r < 2 }
many(die) gets { local a set []; for i in 1..2 { a set append(a, die) }; a }
[best_of(quote(d1)), two(quote(d1)), test(quote(d1)), many(quote(d1))] /* → [1, [1, 1], true, [1, 1]] */

mean(exact(5d10>7)) /* warning: count((5 # d10) > 7) … 5d10 > 7 */
4d6kh3>=5 /* warning: count((highest(4 # d6, 3)) >= 5) */
6d6ro1=6 /* warning: count((6 # 1d6ro1) = 6) */
len([5d10 > 7, 3d6>10, 2d6=7, d20>10, 2d20kh1>=15]) /* → 5 */
combinations([1, 2, 3], 2) /* warning: subsets([1, 2, 3], 2) */
hand set sample(1..9, 3); combinations(hand, 2) /* warning: subsets(hand, 2) */
combinations(3, 0..3) /* → [1, 3, 3, 1] */

n set 0; actions set [quote(n += 1)]; { choose(actions); first(actions); choose([quote(n += 5)]); n } /* → 7 */

{ choose([1, 2]); 3 } /* error: thrown away */

12d10s7 /* error: count((12 # d10) >= 7) */
8d6cs>4 /* error: count((8 # d6) > 4) */
mean([8, null, 16]) /* error: mean(filter([8, null, 16], x -> x != null)) */
mean(["8", "16"]) /* error: mean(number(["8", "16"])) */
sum 1..3 /* error: sum(1..3) */
n set 5; shuffle 2..n + 1 /* error: shuffle(2..n + 1) */
mean(4d8 + 2) /* error: exact(4d8 + 2) |> mean */
quantile(2d8, 0.9) /* error: exact(2d8) |> quantile(0.9) */
max(4d8) /* error: max(4 # d8) */
highest(4d8, 3) /* error: highest(4 # d8, 3) */
count(5d10 > 7) /* error: count((5 # d10) > 7) */
exact(2d8) > 3 /* error: exact(2d8 > 3) */
exact(d4 + 1) * 2 /* error: exact((d4 + 1) * 2) */
d(2, 8) /* error: sum(2 # d(8)) */
random(3, 9) /* error: choose(3..9) */
randint(3, 9) /* error: choose(3..9) */
range(2, 9) /* error: `2..9 - 1` */
chance(45) /* error: chance(0.45) */
sample([1, 2], 5) /* error: 5 # choose([1, 2]) */
1..9..2 /* error: steps(1, 9, 2) */
2d(8) /* error: sum(2 # d(8)) */
4d6 kh3 /* error: `4d6kh3` */
4d6kh3! /* error: `4d6!kh3` */
x set 45% /* error: 45 / 100 */
2 ** 8 /* error: 2 ^ 8 */
7 mod 3 /* error: 7 % 3 */
hand[1:3] /* error: hand[1..3] */
hand[2:] /* error: drop(hand, 2) */
for k = 2, 7 { k } /* error: for k in 2..7 */
2000000d8 /* error: sum(2000000 # d8) */
x set 17 / note / ...
y set 2 /* error: `;` straight after `17` */

/ The arguments of another call are not taken for the built-in's own /
map([[8, null]], mean) /* error: mean(filter(a, x -> x != null)) */
map([7], chance) /* error: 30% is */
mean(simulate(10, if[d1 = 2, 3, null])) /* error: mean(filter(simulate(10, if[d1 = 2, 3, null]), x -> x != null)) */
sum(3 # if[d1 = 2, 3, null]) /* error: sum(filter(3 # if[d1 = 2, 3, null], x -> x != null)) */
rows set [{hp: [1]}, {hp: [null]}]; mean(rows) /* error: mean(filter(rows, x -> x.hp[0] != null)) */
rows set [{hp: 1}, {hp: null}]; summary(rows) /* error: summary(filter(rows, x -> x.hp != null)) */
hands set [[1, 2], [3]]; mean(hands) /* error: mean(flatten(hands)) … map(hands, mean) */
by_seat set {a: [1], b: [2]}; quantile(by_seat, 0.9) /* error: map(by_seat, x -> quantile(x, 0.9)) */
highest(4d8) /* error: highest(4 # d8, 3) */
max(1, 2, x -> -x) /* error: max([1, 2], x -> -x) */
quantile(exact(2d8), 75) /* error: quantile(exact(2d8), 75 / 100) */
plot(4d8 + 2) /* error: exact(4d8 + 2) */
tally(4d8) /* error: simulate(10000, 4d8) */
deal(1..10, 4, 3) /* error: 4 # 3 # choose(1..10) */
join("-", ["a"]) /* error: join(["a"], "-") */
odds set exact(2d8); odds >= 9 /* error: exact(choose(odds) >= 9) */
hand set [1, 2]; hand += [1, 2, 3] /* error: concat(hand, [1, 2, 3]) */
hand set [1, 2]; if hand > 1 { 1 } /* error: any(hand > 1) */
hand set [[1, 2]]; [1, 2] in hand /* error: index_of(hand, [1, 2]) != null */
hand set [1]; hand.length /* error: len(hand) */
hand set [1]; hand(0) /* error: hand[0] */
hand set [1]; push(hand, 7) /* error: hand set append(hand, 7) */
hand set [1]; contains(hand, 7) /* error: 7 in hand */
games set 0; (7 + 5) / games /* error: if[games = 0, 0, (7 + 5) / games] */
winner set null; if winner { 1 } /* error: winner != null */
n set 3; n d8 /* error: sum(n # d8) */
for i in 12 { i } /* error: for i in 1..12 */
track[2] set 4 /* error: track set [0, 0, 0] */
sweep({die: [d8, d12]}, die) /* error: quote(d8) */
p set best(decide([1, 2], null)); follow(p, 1) /* error: follow(p.strategy, 1) */
decide(["hit", "stand"]) /* error: decide(["hit", "stand"], null) */
hp = 7 + 5 /* error: hp set 7 + 5 */
let hp = 12 /* error: hp set 12 */
hp set = 12 /* error: hp set 12 */
(4, 7) /* error: [4, 7] */
1,000,000 /* error: 1000000 */
