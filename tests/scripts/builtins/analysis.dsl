mean(fractions(roll("18d10 + 36"))) /* → 135 */
mean(fractions(roll("D6+1") + roll("2D3") - roll(3) + roll("4d6kh3") * 0)) /* → 11/2 */
map([" -(2 + 1d1) * 4 ", "+5", "3D1 – 1", "2×d1", 2.5], roll) /* → [-12, 5, 2, 2, 2.5] */
[mean(fractions(roll("4DF"))), mean(fractions(roll("d6RR1"))), mean(fractions(roll("2D20KL1")))] /* → [0, 4, 287/40] */
seed(5); a set 9 # roll("2d6ro1 * d4 - 1d8!"); seed(5); same(a, 9 # (2d6ro1 * d4 - 1d8!)) /* → true */
roll("print(1)") /* error: cannot read "print(1)" as dice */
roll("") /* error: dice … ends too soon */
roll("2d6 / 2") /* error: dice … at `/ 2` */
roll("(d6") /* error: ends too soon */
roll("1.5") /* error: dice */
roll("2 d6") /* error: at `d6` */
roll("2d6r1") /* error: 2d6ro1 */
roll("d0") /* error: no faces */
roll(join(500 # "(", "")) /* error: longer than */
roll(null) /* error: empty cell */
cells set ["d6"]; roll(cells) /* error: map(cells, roll) */

/ Text from a table is rolled as its dice are, whether a study has seen it coming or not. /
rows set map(["18d10+36", "2D6", 3, "d4-1", "2d8kh1", "d6*2", "5", "1+3d4", "d4+d6"], hp -> {hp: hp})
means set [135, 7, 3, 1.5, 93 / 16, 7, 5, 8.5, 6]
round(mean(exact(roll(choose(rows).hp))) - mean(means), 9) /* → 0 */
few set take(rows, 2); mean(fractions(roll(choose(few).hp))) /* → 71 */
mean(fractions(roll("\(d3)d6"))) /* → 7 */
mean(fractions(sum(map(few.hp, roll)))) /* → 142 */
games set simulate(60, [roll(choose(rows).hp), roll(choose(few).hp), roll("\(d3)d6"), d100])
same(games, map(1..60, replay)) /* → true */
simulate(50, roll(choose(["d6", "sword"]))) /* error: cannot read "sword" */

zip([1, 2], ["a", "b"]) /* → [[1, "a"], [2, "b"]] */
[zip([], []), zip([1], [2], [3])] /* → [[], [[1, 2, 3]]] */
zip([1, 2], [3]) /* error: one length … 2 and 1 */
simulate(9, zip(d2 # 1, [1, 2])) /* error: one length */
find([1, 4, 6], x -> x > 3) /* → 4 */
[find([1], x -> x > 3), find({a: 1, b: 5}, x -> x > 3), find([1, "a"], x -> x > 0)] /* → [null, 5, 1] */
find([1, 4], 4) /* error: index_of([1, 4], 4) */
group_by([{seat: 0, won: 1}, {seat: 1, won: 0}, {seat: 0, won: 0}], r -> r.seat) |> map(rows -> mean(rows.won)) /* → {0:0.5,1:0} */
group_by([], len) /* → {} */
group_by([1], x -> abs) /* error: key */

subsets([1, 2, 3], 2) /* → [[1, 2], [1, 3], [2, 3]] */
subsets([1, 2, 3]) /* → [[], [1], [2], [3], [1, 2], [1, 3], [2, 3], [1, 2, 3]] */
[subsets([1], 2), subsets([1], 0), permutations([1], 2), permutations([1], 0), permutations([])] /* → [[], [[]], [], [[]], [[]]] */
len(permutations(1..4)) /* → 24 */
map(0..5, k -> { local p set permutations(1..5, k); [len(unique(p)), same(p, sort(p))] }) /* → [[1, true], [5, true], [20, true], [60, true], [120, true], [120, true]] */
len(subsets(1..60, 59)) /* → 60 */
subsets(1..40) /* error: too many subsets … sample */
permutations(1..52) /* error: too many permutations */
subsets(5, 2) /* error: combinations */
subsets([1], -1) /* error: from 0 */

steps(0, 1, 0.25) /* → [0, 0.25, 0.5, 0.75, 1] */
same(steps(0, 0.7, 0.1), [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]) /* → true */
[last(steps(0, 5, 5 / 3)) = 5, steps(1, 0, 1), steps(1, 1, 5), steps(1, 6, 2), steps(1, 0, -0.5)] /* → [true, [], [1], [1, 3, 5], [1, 0.5, 0]] */
steps(0, 1, number("1/3")) /* → [0, 1/3, 2/3, 1] */
steps(0, 1, 0) /* error: never */
steps(0, 1, 1e-300) /* error: items */
[trunc(-5 / 2), float(number("1/4")), trunc(number("7/2")), trunc(true)] /* → [-2, 0.25, 3, 1] */
float(10 ^ 400) /* error: too large */
float("1.5") /* error: number(x) */

[max(["bb", "a"], len), argmin([3, -5], abs), sum([1, 2], x -> x * x), any([1, 2], x -> x > 1)] /* → ["bb", 0, 5, true] */
[min([-2, 2, 1, -1], abs), max({a: -3, b: 3}, abs), argmax({a: 1, b: -3}, abs), all([], abs), any([], abs), sum([], abs)] /* → [1, -3, "b", true, false, 0] */
f set max; f([1, -2], abs) /* → -2 */
max([], abs) /* error: `max` */
max(1, -2, abs) /* error: max([1, -2], abs) */
sum(exact(d6), x -> x * x) /* error: distribution */
p set exact(d6); simulate(3, d2 + sum(p, x -> x * x)) /* error: distribution */
sum(2000 # 1, 5) /* error: a function */
sum(4, 5, 6) /* error: sum([4, 5, 6]) */
highest({a: 1, b: 3, c: 2}, 2) /* → {"b":3,"c":2} */
[lowest({a: 1, b: 0, c: 1}, 9), highest(fractions(2d6), 1)] /* → [{"b":0,"a":1,"c":1}, {7:1/6}] */

/ The studies agree with play, also where the function draws, sets a global or is not known. /
calls set 0; far(x) gets { calls += 1; abs(x - 2) }; keys_of set [far, x -> x]
game gets {
  local a set 3 # d3; local f set choose(keys_of); local d set {p: d2, q: d3}; local t set 0
  for [x, y] in zip(a, [1, 10, 100]) { t += x * y }
  [max(a, far), min(a, f), argmax(a, f), argmin(d, far), sum(a, x -> x * d2), any(a, x -> x = 3), all(d, x -> x < 2),
   find(a, x -> far(x) = 1), find(d, f), group_by(a, far), zip(a, a * 2), trunc((t - 200) / 7), highest(d, 1), calls]
}
games set simulate(80, game); same(games, map(1..80, replay)) /* → true */
calls set 0; fractions(max(2 # d3, far)) /* → {1:4/9,2:1/9,3:4/9} */
fractions({ local a set 2 # d3; [find(a, x -> far(x) = 1), calls] }) /* → {[null,2]:1/9,[1,1]:1/3,[1,2]:1/9,[3,1]:1/3,[3,2]:1/9} */
fractions(max([d2, 3], choose(keys_of))) /* → {1:1/4,3:3/4} */
mean(fractions(sum(20 # d6, x -> x > 4))) /* → 20/3 */
fractions(any(10 # d2, x -> x = 2))[false] /* → 1/1024 */
fractions(len(group_by(3 # d4, x -> x % 2))) /* → {1:1/4,2:3/4} */
fractions(keys(highest({a: d2, b: d2}, 1))) /* → {["a"]:3/4,["b"]:1/4} */
mean(fractions(max(subsets(4 # d3, 3), sum) |> sum)) = mean(fractions(4d3kh3)) /* → true */

/ A name that was free before these built-ins came is still the script's. /
roller(sides) gets n -> n * sides; roll gets roller(6); [roll(2), keys(fractions(roll(d1)))] /* → [12, [6]] */

roll gets d1 + 1; steps set 3; [roll("5"), steps(0, steps, roll)] /* → [5, [0, 2]] */
