/ An update is made in place, which must never show /
a set [1]; b set a; a set if[true, append(a, 2), a]; [a, b]                    /* → [[1, 2], [1]] */

s set "a"; noisy gets { s set "lost"; "b" }; s set s + noisy + s; s            /* → "ablost" */

hands set 2 # [0]; p set 0; next gets { p += 1; 7 }
hands[p] set append(hands[p], next); hands                                     /* → [[0, 7], [0]] */

a set 1..500; grow(x) gets append(x, len(a)); a set grow(a); last(a)           /* → 500 */

a set 1..500; grow(x, f) gets append(x, f(0)); a set grow(a, x -> len(a)); last(a)   /* → 500 */

deck set [quote(len(deck)), 0]; deck set first(deck); deck                     /* → 2 */

a set [1]; f(x) gets append(x, 2); [f(a), a]                                   /* → [[1, 2], [1]] */

a set 1..500; a set a |> drop(1) |> append(len(a)); last(a)                    /* → 500 */

a set 1..500; size gets len(a); a set a |> drop(1) |> append(size); last(a)    /* → 500 */

a set 1..500; b set a; a set a |> drop(1) |> append(len(b)); [a[0], b[0], last(a)]   /* → [2, 1, 500] */

x set 2^63 - 1; x += 1; a set [-(2^63)]; a[0] -= 1; [x, a]   /* → [9223372036854775808, [-9223372036854775809]] */

/ These take a moment in place, and minutes if each step copies /
a set []; for i in 1..3e5 { a set append(a, i) }; n set 0
while len(a) > 0 { n += first(a); a set drop(a, 1) }; n                        /* → 45000150000 */

g set {log: "", cards: []}; for i in 1..1e5 { g.log += "é"; g.cards set append(g.cards, i) }
[count(map(0..99999, i -> g.log[i] = "é")), len(g.cards)]                      /* → [100000, 100000] */

push(a, x) gets append(a, x); a set []; for i in 1..1e5 { a set push(a, i) }
len(reduce(a, (kept, x) -> if[x > 0, append(kept, x), kept], []))              /* → 100000 */

queue set 1..2e5; for i in 1..2e5 { queue set queue |> drop(1) |> append(-i) }
[len(queue), first(queue), last(queue)]                                        /* → [200000, -1, -200000] */

m set dict(1..2e5, 1..2e5); for i in 1..199990 { if len(m) > 0 and i in m { m set remove_at(m, i) } }
same(keys(m), 199991..2e5)                                                     /* → true */

/ A large dictionary keeps its order through any mix of removals, stores, copies and reads /
m set dict(1..900, 1..900); order set 1..900; is_kept set true
for step in 1..3000 {
  k set d1000
  if k in m { m set remove_at(m, k); order set without(order, [k]) } else { m[k] set k; order set append(order, k) }
  if d20 = 1 { [copy, copied] set [m, order] }
  if d50 = 1 { m set m + 0 }
  if d50 = 1 { m set merge({}, m) }
  if d50 = 1 { is_kept set is_kept and same(keys(m), order) and same(values(m), order) }
}
[is_kept, same(keys(m), order), same(keys(copy), copied)]                      /* → [true, true, true] */
