/ Blocks, branches and loops /

grade(x) gets if x > 8 { "high" } else if x > 3 { "middle" } else { "low" }
map([9, 4, 0], grade) /* → ["high", "middle", "low"] */
[if 0 { 1 }, if[0, 1, 0.5, 2, 3]] /* → [null, 2] */
if "yes" { 1 } /* error: condition */

seen set []; for x in {a: 1, b: 2} { for c in "גל" { seen set append(seen, x + c) } }; seen
/* → ["aג", "aל", "bג", "bל"] */
for x in 3 { print(x) } /* error: range */

t set 0; i set 0; while true { i += 1; if i % 2 = 0 { continue }; if i > 7 { break }; t += i }; t
/* → 16 */

t set 0; for i in 1..3 { for j in 1..3 { if j > i { break }; t += 1 } }; t /* → 6 */

a set [1, 2]; for x in a { a set append(a, x) }; a /* → [1, 2, 1, 2] */

find(a) gets { for x in a { if x > 2 { return x } }; "none" }; [find(1..5), find([])]
/* → [3, "none"] */
map([1, 5], x -> { if x > 2 { return 0 }; x }) /* → [1, 0] */

[for i in 1..2 { print(i) }, while false { 1 }] /* → [null, null] */

{ break } /* error: inside a `while` */
