/ Functions of numbers, at their edges /

abs([-3, 0, 2.5, true, {a: -1}]) /* → [3, 0, 2.5, 1, {"a":1}] */
abs(-2^63) /* → 9223372036854775808 */
abs(number("-1/3")) /* → 1/3 */
sign([-2^70, -0.1, false, 1e-300]) /* → [-1, -1, 0, 1] */
abs("3") /* error: `abs` works on numbers … "3" … number(x) */
abs(null) /* error: null */
abs(freq([1, 2])) /* error: distribution */

floor([-0.5, 2.999, 7, true]) /* → [-1, 2, 7, 1] */
ceil([-0.5, 2.001, 7]) /* → [0, 3, 7] */
[floor(number("-7/2")), ceil(number("-7/2"))] /* → [-4, -3] */
floor(2^70) /* → 1180591620717411303424 */

/ A float is rounded as it is written /
round([2.675, 1.015, -1.005, 0.005, 0.004999]) /* → [2.68, 1.02, -1.01, 0.01, 0] */
round([0.5, 1.5, 2.5, -0.5, 0.49999999999999994], 0) /* → [1, 2, 3, -1, 0] */
round([149, 150, -150, 49.9], -2) /* → [100, 200, -200, 0] */
round(10^30 + 5, -1) /* → 1000000000000000000000000000010 */
round(number("1/8")) /* → 0.13 */
round(1.5e-300, 300) /* → 2e-300 */
[round(1 / 3, 1e9) = 1 / 3, round(7, 1e30), round(10^500, -1e9)] /* → [true, 7, 0] */
round({a: freq([1, 2, 2])}) /* → {"a":{1:0.33,2:0.67}} */
type(round(freq([1]))) /* → "dictionary" */
round(1.5, 0.5) /* error: whole number … `places` … 0.5 */

sqrt([0, 16, 2.25, 10^400]) = [0, 4, 1.5, 10^200] /* → [true, true, true, true] */
sqrt(2 * 10^400) /* → 1.41421356237e200 */
sqrt(number("4/9")) /* → 2/3 */
sqrt(-0.1) /* error: sqrt … -0.1 */

[exp(0), exp(-1000), log(1), log(exp(2))] /* → [1, 0, 0, 2] */
exp(1000) /* error: too large */
floor(log([1000, 125, 2^29, 10^400], [10, 5, 2, 10])) /* → [3, 3, 29, 400] */
log(0.001, 10) = -3 /* → true */
log(10^400) /* → 921.034037198 */
log(0) /* error: above 0 */
log(8, 1) /* error: base */

clamp([-1, 5, 11], 0, [10, 3, 20]) /* → [0, 3, 11] */
clamp(0.5, false, true) /* → 0.5 */
clamp(0, 10, 5) /* error: `low` of 10 … `high` of 5 */

factorial([0, 1, 20, 21]) /* → [1, 1, 2432902008176640000, 51090942171709440000] */
len(stringify(factorial(1000))) /* → 2568 */
factorial(-1) /* error: from 0 … -1 */
factorial(2.5) /* error: whole number */
factorial(1e9) /* error: digits */
factorial(1e30) /* error: digits */

combinations(4, -1..5) /* → [0, 1, 4, 6, 4, 1, 0] */
combinations(100, 50) /* → 100891344545564193334812497256 */
combinations(1e20, 1e20 - 1) /* → 100000000000000000000 */
combinations(1e9, 5e8) /* error: digits */
combinations(1e30, 1e29) /* error: digits */
combinations(-1, 1) /* error: from 0 */
