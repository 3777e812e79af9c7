/ Taking arrays apart and changing them /

[first("נס"), last("נס"), reverse("a♠b"), reverse([])] /* → ["נ", "ס", "b♠a", []] */
first([]) /* error: `first` … empty */
last({a: 1}) /* error: values({a:1}) */

[take(1..3, 0), take(1..3, 9), take(1..3, -9), take(1..3, 1e30)]
/* → [[], [1, 2, 3], [1, 2, 3], [1, 2, 3]] */
[drop(1..3, 0), drop(1..3, 9), drop(1..3, -1), drop(1..3, -1e30)] /* → [[1, 2, 3], [], [1, 2], []] */
[take("גלט!", 2), drop("גלט!", 3), cut("abc", -1)] /* → ["גל", "!", ["c", "ab"]] */
take(1..3, 1.5) /* error: whole number … floor */
take(2, 1..3) /* error: an array or a text for `a` */

[rotate(1..3, -1), rotate(1..3, 7), rotate([], 2), rotate(1..3, 1e30)]
/* → [[3, 1, 2], [2, 3, 1], [], [2, 3, 1]] */

flatten([[], [[["a"]]], {k: [1]}]) /* → ["a", {"k":[1]}] */
[transpose([]), transpose([[], []]), transpose([[1], [2]])] /* → [[], [], [[1, 2]]] */
transpose([[1, 2], [3]]) /* error: lengths 2 and 1 */
transpose([1, 2]) /* error: each row */

[append([], []), concat([], [[1]], [2]), concat(1..3, [4])] /* → [[[]], [[1], 2], [1, 2, 3, 4]] */
concat([1], 2) /* error: `b` … append */
append(1, [2]) /* error: array comes first */

[update(1..3, 0, -1), update(1..3, 0, [0, 2]), update({a: 1}, 2, "b")]
/* → [[1, 2, 0], [0, 2, 0], {"a":1,"b":2}] */
update(1..3, 0, 9) /* error: index 9 … index last */

[remove_at(1..3, -1), remove_at(1..3, [0, 2, 0]), remove_at({a: 1, b: 2}, "a")]
/* → [[1, 2], [2], {"b":2}] */
remove_at([5, 6], 5) /* error: index 5 … without */
remove_at({a: 1}, "b") /* error: no key "b" */

[without([1, 2, 1], [1]), without([1, 2, 1], 1), without([1], [])] /* → [[2, 1], [2, 1], [1]] */
without(concat(1..20, 1..3), 1..19) /* → [20, 1, 2, 3] */
without(["a", "b", "a"], {a: 2, c: 0}) /* → ["b"] */
without({a: 1e18, b: 1}, ["a", "b"]) /* → {"a":999999999999999999,"b":0} */
without([1, 2], [1, 1]) /* error: cannot remove 1 */
without(1..20, 2..21) /* error: cannot remove 21 */
without({a: 1}, ["a", "a"]) /* error: cannot remove "a" */
without([{suit: "♠"}], {suit: "♠"}) /* error: without([{suit:"♠"}], [{suit:"♠"}]) */

/ A value that has another name is copied before it changes /
a set [1, 2, 3]; b set a; b set append(b, 4); b set drop(b, 1); b set update(b, 0, 0); [a, b]
/* → [[1, 2, 3], [0, 3, 4]] */
a set concat(a, a); a set append(a, a); len(flatten(a)) /* → 12 */

/ These would take minutes if they were quadratic /
len(unique(1..200000)) /* → 200000 */
len(without(1..200000, reverse(2..200000))) /* → 1 */
{ a set []; for i in 1..200000 { a set append(a, i) }; len(a) } /* → 200000 */
{ while len(a) > 2 { [hand, a] set cut(a, 2) }; a } /* → [199999, 200000] */
{ for i in 1..200000 { a set concat(a, [i]) }; len(a) } /* → 200002 */
{ while len(a) > 1 { a set remove_at(a, 0) }; a } /* → [200000] */
