/ Building and reading dictionaries /

[keys({}), keys(tally([3, 1])), values(freq([3, 1]))] /* → [[], [1, 3], [0.5, 0.5]] */
[keys([5, 7]), values([5, 7]), keys("ab"), values("ab")] /* → [[0, 1], [5, 7], [0, 1], ["a", "b"]] */
keys(1) /* error: a dictionary */

[get({a: null}, "a", 1), get({}, [1], 2), get([5], -1, 0), get([5], 1, 0), get([5], -2, 0)]
/* → [null, 2, 5, 0, 0] */

a set {x: 1, y: 2}; b set merge(a, {z: 3, x: 0}); [a, b] /* → [{"x":1,"y":2}, {"x":0,"y":2,"z":3}] */
merge({1: 0, 2: 0}, tally([2])) /* → {1:0,2:1} */
merge(tally([1]), tally([1])) /* error: tally(concat(a, b)) */

[dict([], []), dict(1..2, 0), dict([1, 1], [2, 2])] /* → [{}, {1:0,2:0}, {1:2}] */
dict([1, 2], [1]) /* error: lengths 2 and 1 */
dict([1, 1], [0.2, 0.3]) /* error: key 1 twice */
dict([abs], [1]) /* error: must be data */

{a: 1, "a": 2} /* error: "a" is given twice */
