/ Operators /

[2 + 3 * 4, 2^3^2, 2^-1, 7 % -2, 7.5 % 2, 10 - 2 - 3] /* → [14, 512, 0.5, -1, 1.5, 5] */
[1e6, 1_000, .5, 2^53 + 1, 10^20 / 10] /* → [1000000, 1000, 0.5, 9007199254740993, 10000000000000000000] */
[1 / 3, 1e-7, 2^70 / 3] /* → [0.333333333333, 1e-7, 3.93530540239e20] */
5 % 0 /* error: zero */
0^-1 /* error: zero */
(-8)^0.5 /* error: real */
9^9^9^9 /* error: digits */
null + 1 /* error: null */
abs + 1 /* error: function */

[1 = 1.0, 1 == true, "1" = 1, null != 0, "a" < "b", 2^64 > 1.5]
/* → [true, true, false, true, true, true] */
"1" < 2 /* error: cannot order */

[[1, 2], [3, 4]] * [10, 100] /* → [[10, 20], [300, 400]] */
{a: 1, b: [1, 2]} + {b: 1, a: 1} /* → {"a":2,"b":[2,3]} */
{a: 1} + {b: 1} /* error: same keys */

["a" + 1 + 2, 1 + 2 + "a", true + "!", "" + null] /* → ["a12", "3a", "true!", "null"] */
ranks set [1, 2]; ranks + "♠" /* error: map */

yes set 2; no set 0; [yes and no, no or yes, not no, no and 1 / no, yes or 1 / no]
/* → [false, true, true, false, true] */
[true, false] or [false, false] /* → [true, false] */
not 1 = 2 /* → true */

n set 3; [0..n-1, 3..1, -1..1] /* → [[0, 1, 2], [], [-1, 0, 1]] */
1..2.5 /* error: whole numbers */

["a" in {a: 1}, "an" in "banana", true in [1], 2.5 in 1..3, 5e11 in 1..1e12]
/* → [true, true, false, false, true] */

[1, 2, 3] |> map(x -> x * 2) |> sum * 2 /* → 24 */
a set [[1, 2], [3, 4]]; [a after 1 after 0, sum first a, len [1, 2]] /* → [3, 3, 2] */
