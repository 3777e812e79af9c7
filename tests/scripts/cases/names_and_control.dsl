/ Names, functions and control /

x set 1; y gets x + 1; x set 10; y /* → 11 */

pot set 2; players set [3, 4]; sum gets pot + sum players; sum /* → 9 */

die set quote(d6); len(unique(200 # die)) /* → 6 */

roll set d6; len(unique(200 # roll)) /* → 1 */

add(k) gets x -> x + k; f set add(2); map([1, 2], f) /* → [3, 4] */

map([[1, 2], [3]], sum) /* → [3, 3] */

f(n) gets { if n < 2 { return 1 }; local a set f(n - 1); n * a }; f(5) /* → 120 */

if[false, 1/0, true, 2] /* → 2 */

[if[false, 1]] /* → [null] */

t set 0; for i in 1..1e12 { if i > 4 { break }; t += i }; t /* → 10 */

3 # 2 |> sum > 5 /* → true */

players set 1; plyers /* error: players */

if[[1, 2] = [1, 2], 1, 0] /* error: all */
