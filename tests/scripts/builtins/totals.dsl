/ Totals and counts /

[len([]), len({a: 1}), len("נס♠"), len(tally([1, 1, 2]))] /* → [0, 1, 3, 2] */
len(3d6) /* error: `3 # d6` */

[sum([]), sum([true, true]), sum({a: 1, b: 2}), sum(tally([5, 5, 6]))] /* → [0, 2, 3, 3] */
sum([2^63 - 1, 1]) /* → 9223372036854775808 */
sum([{a: 1, b: [1, 2]}, {b: [3, 4], a: 2}]) /* → {"a":3,"b":[4,6]} */
sum(number(["1/2", "1/3", "1"])) /* → 11/6 */
sum(["a", "b"]) /* error: join */
sum([[1], [1, 2]]) /* error: length 1 … flatten */
sum([1, [2, 3]]) /* error: flatten */
sum([{a: 1}, {b: 1}]) /* error: keys ["a"] */
sum([freq([1]), freq([1])]) /* error: map([freq([1]), freq([1])], sum) */
sum(1, 2) /* error: sum([1, 2]) */

/ Floats are added exactly, and rounded once /
sum(10 # 0.1) = 1 /* → true */
sum([1.5e300, 0.25, -1.5e300]) /* → 0.25 */
sum([1.5e308, 1.5e308, -1.5e308]) /* → 1.5e308 */
sum([5e-324, 5e-324]) = 1e-323 /* → true */
sum([1.5e308, 1.5e308]) /* error: too large */
last(cumsum(10 # 0.1)) = 1 /* → true */

[cumsum([]), cumsum([true, 2]), cumsum([[1, 2], [3, 4]])] /* → [[], [1, 3], [[1, 2], [4, 6]]] */

[product([]), product([0.5, 3]), product([[1, 2], [3, 4]])] /* → [1, 1.5, [3, 8]] */
product(1..30) = factorial(30) /* → true */
product(concat(100 # (10^99999), [0])) /* → 0 */
product(100 # (10^99999)) /* error: digits */
product([2, "x"]) /* error: `product` works on numbers */

[count([]), count([true, false, 2, 0]), count({a: true, b: false})] /* → [0, 2, 1] */
[count([1, true, 1.0], 1), count([[1], [2], [1]], [1]), count(["a"], "b")] /* → [2, 2, 0] */
count([[1], [], [2]], len) /* → 2 */
count([1, 5, 6], [5, 6]) /* error: count([1, 5, 6] in [5, 6]) */
count(["a"]) /* error: true or false … len(["a"]) */
count([[true], [true]]) /* error: flatten */
count(tally([6, 6]), 6) /* error: distribution … keys */

[any([]), all([]), any([0, 2]), all([[1, 1], [1, 0]]), all({a: 1} > 0)]
/* → [false, true, true, false, true] */
any([true, "yes"]) /* error: "yes" */
any(freq([true, false])) /* error: distribution */
