/ Reading and storing parts of values /

a set [10, 20, 30]; [a[-3], a[1..2], a[[]], a[[2, 2]], "גלט"[-1]]
/* → [10, [20, 30], [], [30, 30], "ט"] */
a[3] /* error: index 3 … 0 to 2 */
a[0.5] /* error: whole number */
a[[true, false]] /* error: booleans */
a[a > 10] set 0; a /* → [10, 0, 0] */
a[[0, 1]] set [1, 2]; a /* → [1, 2, 0] */

k set [1, 2]; t set {(k): "pair", k: "name", 1: "one", (true): "yes"}; [t[k], t.k, t[1], t[true]]
/* → ["pair", "name", "one", "yes"] */
{armour: 1}.armor /* error: `armour` */

game set {seats: [{hp: 3}, {hp: 4}]}; saved set game
game.seats[1].hp -= 1; game.round set 1; [game, saved.seats.hp]
/* → [{"seats":[{"hp":3},{"hp":3}],"round":1}, [3, 4]] */

a set [0, 0, 0]; i set -1; a[i += 1] += 5; [a, i] /* → [[5, 0, 0], 0] */

a set 1; b set 2; [a, b] set [b, a]; [a, b] /* → [2, 1] */
[a, [b, c]] set [1, [2, 3]]; a + b + c /* → 6 */
[a, b] set [1, 2, 3] /* error: length 2 */

rolls set freq([1, 2]); rolls[3] /* → 0 */
rolls["1"] /* error: same kind */
rolls[1] set 9; type(rolls) /* → "dictionary" */
count[0] set 1 /* error: `count` is built in */
