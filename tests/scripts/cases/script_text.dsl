/ The text of a script: comments, continued lines, pasted signs and names /

1 + 2 / the sum /
/* → 3 */

12 / 2 / halved /
/* → 6 */

/ wins and/or losses /
4
/* → 4 */

/* a */ 5 /* → 5 */

f gets { ...
/ first / ...
x set 10; / ten / ...
x + 1 ...
}
f
/* → 11 */

(8 ...
/ 2)
/* → 4 */

[1,
2,
]
|> sum
/* → 3 */

max({
x set 2
x + 1
}, 1)
/* → 3 */

x ← 6 × 7 − 2; x ≥ 40 /* → true */

len(“נס”) /* → 2 */

n set 1; N set 2; n + N /* → 3 */

סביבון set 4; סביבון /* → 4 */
