/ Statistics of arrays and of dictionaries of weights /

[freq([]), tally([true, 1, "1"]), freq(tally([1, 1, 2, 3]))]
/* → [{}, {true:1,1:1,"1":1}, {1:0.5,2:0.25,3:0.25}] */
freq(3d6) /* error: exact … simulate */
tally([abs]) /* error: must be data */

[mean([true, false]), mean({1: 3, 5: 1}), mean({1: 0.25, 3: 0.25, x: 0})] /* → [0.5, 2, 2] */
mean([{a: 1, b: [2]}, {a: 2, b: [4]}]) /* → {"a":1.5,"b":[3]} */
mean([10^30, 10^30 + 2]) /* → 1000000000000000000000000000001 */
mean([1.5e308, 1.5e308]) /* → 1.5e308 */
mean([]) /* error: empty */
mean(3d6) /* error: exact(3d6) |> mean … simulate */
mean({ann: 3, bo: 5}) /* error: mean(values(d)) */
mean({a: freq([1])}) /* error: map({a:freq([1])}, mean) */
mean([1, null]) /* error: null … `if` */

/ A large mean does not swamp a small spread /
variance([1e15 + 0.25, 1e15 + 0.75]) /* → 0.0625 */
[variance(3 # 0.1), sd([7]), sd([-1.5e200, 1.5e200])] /* → [0, 0, 1.5e200] */
sd([[0, 5], [2, 5]]) /* → [1, 0] */

/ Fractions stay exact /
third set number("1/3"); coin set {0: 1 - third, 1: third}
[mean(coin), variance(coin), at_least(coin, 1), at_most(coin)] /* → [1/3, 2/9, 1/3, {0:2/3,1:1}] */
sd([third, -third]) /* → 1/3 */

[median([3, 1, 2]), median(["b", "a", "c"]), median([true, 0, 0.5])] /* → [2, "b", 0.5] */
quantile({1: 0, 2: 1, 3: 1, 4: 0}, [0, 0.5, 0.51, 1]) /* → [2, 2, 3, 3] */
quantile(freq(1..10), 0.7) /* → 7 */
quantile([1], 90) /* error: 0 to 1 … 90 / 100 */

[modes([2, 1, 2]), modes({b: 0.1 + 0.2, a: 0.3, c: 0.29})] /* → [[2], ["a", "b"]] */

[at_least(1..4, [0, 2.5, 5]), at_most([true, false], 0)] /* → [[1, 0.5, 0], 0.5] */
at_least({1: 1, 2: 1e-300})[2] /* → 1e-300 */
at_most([null, 2], 2) /* error: cannot order null */
same(quantile(1..50000, (1..50000) / 50000), 1..50000) /* → true */
same(at_most(1..50000, 1..50000), (1..50000) / 50000) /* → true */
at_least([1, 2], "1") /* error: cannot order */

summary([5]) /* → {"count":1,"mean":5,"low":null,"high":null,"sd":0,"min":5,"median":5,"max":5} */
summary(freq([1, 3])) /* → {"mean":2,"sd":1,"min":1,"median":1,"max":3} */
summary([{a: 1, b: true}, {a: 3, b: false}]).a.max /* → 3 */
summary([[1, 10], [3, 20]]).mean /* → [2, 15] */

/ Wilson's interval for 0 of 10 and for 81 of 263, then Student's t for 4, 13 and 100 degrees of freedom /
ends(s) gets round([s.low, s.high], 4)
ends(summary(10 # false)) /* → [0, 0.2775] */
ends(summary({(true): 81, (false): 182})) /* → [0.2553, 0.3662] */
t(n) gets { local s set summary(1..n); round((s.high - s.mean) / s.sd * sqrt(n - 1), 4) }
map([5, 14, 101], t) /* → [2.7764, 2.1604, 1.984] */
