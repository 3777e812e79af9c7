/ What a statement shows /

x set 3+4 /* output: x ← 7 */

x gets 3+4 /* output: x ← 3 + 4 */

a set [1,2]; a[0] set 9; a after 0
/* output:
a ← [1, 2]
a[0] ← 9
a ∘ 0 → 9
*/

f(a,b) gets (a+b)*2 /* output: f(a, b) ← (a + b) * 2 */

0..2 |> reverse |> take(2) /* output: take(reverse(0..2), 2) → [2, 1] */

[[1,2],{a: [3,4]}] /* → [[1, 2], {"a":[3,4]}] */

print("pot", 3, [1, "a"]) /* output: pot 3 [1,"a"] */

log gets { str set str + "a\n"; str }; log; log
/* output:
log ← { str set str + "a\n"; str }
a
log → "done"
a
log → "done"
*/
