/ `by_turn`, `correlation`, and what `summary` does with text and with rare results /

games set [[1, 2, 3], [3, 4]]
[by_turn(games).turn, by_turn(games).mean, by_turn(games).count] /* → [[1, 2, 3], [2, 3, 3], [2, 2, 1]] */
[by_turn(games, last).mean, by_turn(games, 0).mean, by_turn(games, h -> -len(h)).min]
/* → [[2, 3, 3.5], [2, 3, 1.5], [1, 2, -2]] */
by_turn(games)[2] /* → {"turn":3,"count":1,"mean":3,"low":null,"high":null,"sd":0,"min":3,"median":3,"max":3} */
[by_turn([]), by_turn([[], [null, 5]]).turn, by_turn([[], [5]], 1).mean] /* → [[], [2], [3]] */
by_turn([[{a: 1, w: "x"}], [{a: 3, w: "y"}]]) |> map(r -> [r.a.mean, r.w]) /* → [[2, {"x":0.5,"y":0.5}]] */
by_turn([[[1, 10]], [[3, 20]]])[0].result.mean /* → [2, 15] */
percent(by_turn([[true], [false]])).turn /* → [1] */
by_turn([1, 2]) /* error: an array for each game */
by_turn(simulate(10, d6), last) /* error: an array for each game */
by_turn([[1], [[2]]]) /* error: `by_turn` goes element by element */

/ Results that are taken as they come give what the stored ones do /
history gets cumsum(d4 # d6)
bonus set 2
seed(5); stored set simulate(1200, history)
seed(5); same(by_turn(simulate(1200, history)), by_turn(stored)) /* → true */
seed(5); same(by_turn(simulate(1200, history), 0), by_turn(stored, 0)) /* → true */
seed(5); same(by_turn(simulate(1200, history), last), by_turn(stored, last)) /* → true */
seed(5); same(by_turn(simulate(1200, history), h -> last(h) * bonus), by_turn(stored, h -> last(h) * 2)) /* → true */
calls set 0; by_turn(simulate(1200, [d2]), h -> calls += 1); calls /* → 1200 */

fractions(by_turn([d2 # 1, [3]], last)[0].mean + correlation([1, 2, 3], [1, 2, 3] * d2)) /* → {3:1} */

[correlation([1, 2, 3], [2, 4, 6]), correlation([1, 2, 3], [0.3, 0.2, 0.1]), correlation([1, 2, 3], [1, 0, 1])] /* → [1, -1, 0] */
correlation([true, false, true, false], [5, 1, 3, 3]) /* → 0.707106781187 */
correlation([1, 2, 3, 4] + 1e15, [1, 3, 2, 4]) /* → 0.8 */
correlation([1, 2], [3, 3]) /* error: every value in `b` is the same */
correlation([1, 2], [3]) /* error: lengths 2 and 1 */
correlation([1, null], [3, 4]) /* error: works on numbers */
correlation([], []) /* error: empty */

s set summary([{w: "a", t: 1}, {w: "b", t: 2}, {w: "b", t: 3}, {w: null, t: 4}])
[s.w, s.t.mean] /* → [{null:0.25,"a":0.25,"b":0.5}, 2.5] */
summary(fractions({w: choose(["a", "b", "b"]), t: d2})).w /* → {"a":1/3,"b":2/3} */
summary([{t: 1}, {t: null}]) /* error: works on numbers … null */
summary({ann: 3, bo: 5}) /* error: summary(values(d)) */

seed(2); summary(simulate(1000, if[chance(1e-6), 5000, -1])).high /* warning: no width … rare … all 1000 results are -1 */

seed(1); summary(simulate(1000, if[chance(0.003), 1000, d6])) /* warning: cannot be trusted … rare … 1000 came up */

summary(2000 # {turns: d6, pot: if[chance(0.003), -500, d6]}) /* warning: of `.pot` cannot be trusted … -500 came up */

map([{0: 998, 1: 2}], summary) /* warning: 1 came up 2 times in 1000 … 100000 trials */

summary({(-900): 2, 0: 500, 1: 496, 900: 2}) /* warning: cannot be trusted */

/ No warning for dice, for conditions, for a rare outcome that came often, or for shares /
[summary(simulate(1000, 3d6)).count, summary(simulate(1000, d6!)).count] /* → [1000, 1000] */
[summary(1000 # false).low, summary({0: 99900, 1: 100}).count, summary(freq([1, 1])).sd] /* → [0, 100000, 0] */
