/* Each of these would take minutes if its step copied or read the whole value. */
d set {}; for i in 1..200000 { d[i % 2] set append(get(d, i % 2, []), i) }; len(d[0])   /* → 100000 */

d set {}
for i in 1..200000 { d[i % 2] set if[i % 2 in d, append(d[i % 2], i), [i]] }
[len(d[0]), take(d[1], 3)]   /* → [100000, [1, 3, 5]] */

e set dict(1..100000, 1); len(100000 # choose(e))   /* → 100000 */
len(simulate(100000, choose(e)))   /* → 100000 */

q set 1..200000; for i in 1..200001 { q set rotate(q, 1) }; [first(q), last(q)]   /* → [2, 1] */
for i in 1..200001 { q set rotate(q, -2) }; [first(q), q[1], last(q)]   /* → [200000, 1, 199999] */
same(sort(q), 1..200000)   /* → true */

world set {cells: 200000 # 0, seen: dict(1..50000, 0)}
trial gets { i set d1000; world.cells[i] += 1; world.seen[i] += 1; world.cells[i] + world.seen[i] }
tally(simulate(50000, trial))   /* → {2:50000} */

/* Kept totals give the draws that adding up gives, and are dropped at a change. */
seed(3); few set 200 # choose({1: 0.1, 2: 0, 3: 2, 4: 0.7})
many set merge(dict(-20..0, 0), {1: 0.1, 2: 0, 3: 2, 4: 0.7, 5: 0})
seed(3); same(few, 200 # choose(many))   /* → true */
many[5] set 1e30; choose(many)   /* → 5 */
many[5] set -1; choose(many)   /* error: weight of 5 */
