x set 3; x *= 2; x /= 4; x /* → 1.5 */
a set [1, 2]; i set -1; a[i += 1] *= 5; [a, i] /* → [[5, 2], 0] */
x ×= 4; x ÷= 3 /* output: x ← 6
x ← 2 */
x /= 0 /* error: zero */

t set 0; for k, v in {a: 1, b: 2} { t += v * len(k) }; t /* → 3 */
t set 0; for i, x in [5, 7] { t += i * x }; t /* → 7 */
t set 0; for [a, b] in [[1, 2], [3, 4]] { t += a * b }; t /* → 14 */
t set 0; p set [[1, [2, 3]], [4, [5, 6]]]; for i, [a, [_, _]] in p { t += i * a }; t /* → 4 */
t set ""; for i, c in "añb" { t += c + i }; t /* → "a0ñ1b2" */
t set 0; for face, p in fractions(d4) { t += face * p }; t /* → 5/2 */
t set []; for i, x in 5..1e15 { if i = 1 { continue }; t set append(t, [i, x]); if i = 2 { break } }; t /* → [[0, 5], [2, 7]] */
t set []; a set [3, 4]; for i, x in a { a[1] set 9; i += 10; t set append(t, i + x) }; t /* → [13, 15] */
n set 0; cards gets { n += 1; [1, 2] }; for i, x in cards { }; n /* → 1 */
t set {}; for name, hit in {axe: quote(d12)} { t[name] set mean(fractions(hit)) }; t /* → {"axe":13/2} */
for [a, b] in [[1, 2, 3]] { } /* error: 2 … 3 */
for i, x in 5 { } /* error: an array */
for a, [b, a] in [] { } /* error: two loop variables are called `a` */

weighted gets { local t set 0; for i, x in 3 # d4 { t += i * x }; for k, v in {a: d2} { t += v }; t }
mean(fractions(weighted)) /* → 9 */
abs(mean(simulate(4000, weighted)) - 9) < 0.2 /* → true */

hit(bonus, sides: 20) gets bonus + sides /* output: hit(bonus, sides: 20) ← bonus + sides */
[hit(1), hit(1, 6), map([1, 2], hit), 3 |> hit] /* → [21, 7, [21, 22], 23] */
hit() /* error: takes 1 to 2 arguments, but was given 0 */
hit(1, 2, 3) /* error: takes 1 to 2 arguments, but was given 3 */
box(w: 2, h: w + 1, area: w * h) gets area; [box(), box(3), box(3, 5), box(0, 0, 1)] /* → [6, 12, 15, 1] */
n set 1; f(n: n * 10) gets n; n set 2; f() /* → 20 */
g(x: d6) gets x - x; fractions(g()) /* → {0:1} */
g(x: quote(d2)) gets x - x; fractions(g()) /* → {-1:1/4,0:1/2,1:1/4} */
down(n, total: 0) gets if[n = 0, total, down(n - 1, total + d2)]; mean(fractions(down(4))) /* → 6 */
unused(a, b: 1) gets a; unused(4) /* → 4 */
{ local k set 5; add(x, y: k) gets x + y }; add(1) /* → 6 */
f(a: 1, b) gets a /* error: `b` has no default */
f(a: b, b: 1) gets a /* error: only the parameters before it */

/ A default that sets or reads a global does so in a study too. /
calls set 0; base set 7; f(x: base + (calls += 1)) gets x; fs set [f, f]
unique(simulate(50, [choose(fs)(), f(), calls])) /* → [[8, 9, 2]] */
fractions([choose(fs)(), f(), calls]) /* → {[8,9,2]:1} */
sweep({base: [0]}, f()).result /* → [1] */

pot set 4; "pot \(pot), half \(pot / 2)" /* → "pot 4, half 2" */
"\(1)\(2)" /* → "12" */
"\([1, "a"]) \({k: null}.k)\t\(if[pot > 1, "coin\(if[true, "s)", ""])", ""])" /* → "[1,\"a\"] null\tcoins)" */
“\(pot) \\(pot)” /* → "4 \\(pot)" */
{"p\(pot)": 1} /* → {"p4":1} */
print "a\(pot)" /* output: a4 */
f(n) gets x -> "\(n)\(x)"; f(1)(2) /* → "12" */
fractions("r\(d2)") /* → {"r1":1/2,"r2":1/2} */
"\(pot" /* error: never closed … close each */
"\()" /* error: expected a value, but found `)` */
"\(1, 2)" /* error: holds one value */
"\(pot // n)" /* error: floor(pot / n) */
"\(1 < 2 < 3)" /* error: chained */
"\(pott)" /* error: `pott` has not been set */
"\("\("\("\("\("\("\("\("\(1)")")")")")")")")" /* error: nested at most 8 */

x set 1 // the first seat
x /* → 1 */
y set [ // 2 of them
  1, // x again
  2 // and so on...
] // d6 would do; max(a, b) too...
len(y) /* → 2 */
y set 1 + ... // more below
  2
y /* → 3 */

pot set 5; n set 2; pot // n
/* error: floor(pot / n) */
half(pot, players) gets pot // players
/* error: floor(pot / players) */
n set 2; print(7 // n)
/* error: floor(7 / n) */
7 // (1 + 1)
/* error: floor(7 / …) */
7 // -2
/* error: does not divide */
7 // d6
/* error: does not divide */
7 // len([1, 2]) + 1
/* error: does not divide */
x set 7; x //= 2
/* error: does not divide */
seats set 4; seats /* → 4 */
7 // seats
/* error: floor(7 / seats) */

card set {rank: 1, hit: quote(d6)}; if card != null { 1 } else { 2 } /* → 1 */
if[null = [], 1, not ([null] = null) and card != null, 2, 3] /* → 2 */
x set null; while x = null or false { x set [1] }; x /* → [1] */
[1, null] = null /* → [false, true] */
if any([1, null] = null) { 1 } /* → 1 */
assert(card != null); count([card, null, [1]], c -> c != null) /* → 2 */
len(filter([card, null], c -> c = null)) /* → 1 */
fractions({ local c set choose([card, null]); given(c != null); c.rank }) /* → {1:1} */
fractions({ local c set choose([card, null]); if c != null { c.rank } else { 0 } }) /* → {0:1/2,1:1/2} */
filter(a, f) gets f(a); filter([1, null], c -> c = null) /* → [false, true] */

/ A compiled trial gives what the script does as it is written. /
hit(bonus, sides: d4 * 2) gets bonus + d(sides); seats set [{hp: 3}, null]; costs set {a: 1, b: 2}
game gets {
  local t set 1; local log set ""
  for i, x in choose([[5, 7], costs]) { t *= x; log += "\(i)" }
  for i, c in choose(["ab", "c"]) { log += "\(i)\(c)" }
  for i, seat in seats { if seat != null { t += seat.hp * hit(i) } }
  for [a, b] in [[d6, 2]] { t /= a * b }
  [t, log, 4d6rr<=2kh3, 2d6ro1!]
}
games set simulate(3000, game); same(take(games, 40), map(1..40, replay)) and same(last(games), replay(3000)) /* → true */
