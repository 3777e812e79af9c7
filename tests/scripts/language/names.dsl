/ Names, definitions, functions and scope /

x set y set 2; [x, y, str] /* → [2, 2, ""] */

n set 0; tick gets n += 1; [tick, tick(), tick] /* → [1, 2, 3] */

x set 1; f(x) gets { x += 1; x }; [f(5), x] /* → [6, 1] */
{ local x set 7; { local x set 8; x } + x } /* → 15 */
x /* → 1 */
f(1, 2) /* error: `f(x)` takes 1 argument */

fs set []; for i in 1..2 { fs set append(fs, x -> x + i) }; map(fs, f -> f(10)) /* → [11, 12] */

twice(f, x) gets f(f(x)); twice(x -> x * 3, 1) + twice(sqrt, 16) /* → 11 */

even(n) gets if[n = 0, true, odd(n - 1)]; odd(n) gets if[n = 0, false, even(n - 1)]; even(10000)
/* → true */

forever gets forever + 1; forever /* error: nested */

/ A quote is evaluated by a name, an index or a call /
n set 0; q set {next: quote(n += 1)}; [q.next, q["next"], first(values(q))] /* → [1, 2, 3] */
pair(e) gets [e, e]; pair(quote(n += 1)) /* → [4, 5] */

/ The user's names and the built-ins live side by side /
max set 3; [max, max([1, 9])] /* → [3, 9] */
len(a) gets "mine"; len([1]) /* → "mine" */
random < 1 /* → true */

f gets { local a set 1; map([1], x -> a set x) }; f /* error: captured */

score gets { score set 0; score }; score /* error: while its own definition */

/ A name may go on in any alphabet from what would be a die or a word of the language /
d6é set 3; ifé set 1; שם set 4; [d6é, ifé, שם] /* → [3, 1, 4] */
