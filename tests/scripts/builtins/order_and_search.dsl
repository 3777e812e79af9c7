/ Sorting, extremes, searching and applying functions /

sort([{a: 1}, [0], "a", 2, 0.5, true, false, null])
/* → [null, false, true, 0.5, 2, "a", [0], {"a":1}] */
sort(["b1", "a2", "b0", "a1"], first) /* → ["a2", "a1", "b1", "b0"] */
same(sort(shuffle(1..70000)), 1..70000) /* → true */
sort([abs, abs]) /* error: only data */
sort(tally([1])) /* error: distribution … keys */
sort([1], 2) /* error: a function for `key` */

[highest([], 2), lowest([3, 1, 2], 0), lowest([3, 1, 2], 9)] /* → [[], [], [1, 2, 3]] */
highest([1], -1) /* error: from 0 */
highest(4d6, 3) /* error: `highest(4 # d6, 3)` */

[min(3, 1, 2), max([1, 5], [4, 2]), max("a", "b"), min({a: 3, b: 2})] /* → [1, [4, 5], "b", 2] */
[min(freq([4, 9, 9])), max([[1, 9], [2, 0]])] /* → [4, [2, 0]] */
max([]) /* error: empty */
max(3d6) /* error: exact … max(3 # d6) */
max(freq([1]), 0) /* error: distribution */

[argmax([1, 7, 7]), argmin([1, 1]), argmin({a: 2, b: 1}), argmin(tally([4, 4, 9]))]
/* → [1, 0, "b", 9] */
argmax([]) /* error: empty */

[same(1, 1.0), same(1, true), same({a: 1, b: 2}, {b: 2, a: 1}), same([1], 1)]
/* → [true, false, true, false] */
[index_of([[1], [2]], [2]), index_of([1], true), index_of("♠♥♦", "♦")] /* → [1, null, 2] */
[where([]), where([0, 2, true]), where({a: 0, b: 5} > 0)] /* → [[], [1, 2], ["b"]] */
unique([1, true, 1.0, "1", [1], [1]]) /* → [1, true, "1", [1]] */

[map([], abs), map({a: -1}, abs), map(tally([7]), n -> n * 2)] /* → [[], {"a":1}, {7:2}] */
[filter({a: 1, b: 2}, x -> x > 1), filter([0, 3], x -> x)] /* → [{"b":2}, [3]] */
[reduce([], max, 7), reduce([[1], [2]], concat), reduce(1..3, append, [])]
/* → [7, [1, 2], [1, 2, 3]] */
reduce([], max) /* error: empty … start */
map([1], 2) /* error: a function for `f` */
map(abs, [1]) /* error: for `a` */
filter([1], x -> "yes") /* error: condition */

[max(true, 5), min(false, true), max([true, 0])] /* → [5, false, 0] */
max(true, 0) /* error: two readings */
simulate(3000, max(d6 > 3, 0)) /* error: two readings */
exact(max(d6 > 3, 0)) /* error: two readings */
