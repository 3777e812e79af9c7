/ Functions that draw /

[d(1), choose([7]), choose({a: 0, b: 0.1}), normal(3, 0)] /* → [1, 7, "b", 3] */
d(0) /* error: from 1 … 0 */
d(2.5) /* error: floor */
d(2^63) /* error: below 2^63 */
d([1, 1, 2]) /* error: choose(faces) */
choose([]) /* error: empty */
choose(5, 2) /* error: combinations */
choose({a: -1, b: 2}) /* error: weight of "a" */
choose({a: 0}) /* error: every weight is 0 */
chance(30) /* error: 0 to 1 … chance(0.3) */
normal(0, -1) /* error: `sd` */
random(6) /* error: d(n) */
seed(-1) /* error: from 0 */

[shuffle([]), shuffle({}), sample([1], 0), deal([], 2, 0)] /* → [[], [], [], [[], []]] */
sort(flatten(deal({a: 2, b: 0, c: 4}, 3, 2))) /* → ["a", "a", "c", "c", "c", "c"] */
sample({a: 1e18, b: 0}, 2) /* → ["a", "a"] */
sample(1..3, 4) /* error: 4 cards from a deck of 3 */
deal(1..52, 4, 14) /* error: 56 cards from a deck of 52 */
deal([], 1e12, 0) /* error: items */
shuffle({a: 1e12}) /* error: items */
shuffle({a: 2^62, b: 2^62}) /* error: 2^63 */
sample({a: 0.5}, 1) /* error: count of "a" */

/ A card is a position among those left, however the deck is written and however many are drawn /
by_hand(deck, n) gets n # {
  local at set d(len(deck)) - 1
  local card set deck[at]
  deck set remove_at(deck, at)
  card
}
seed(5); expected set by_hand(1..100, 100); next_roll set d(1e9)
seed(5); [same(shuffle(1..100), expected), d(1e9) = next_roll] /* → [true, true] */
seed(5); same(sample(1..100, 20), take(expected, 20)) /* → true */
seed(5); same(shuffle(dict(1..100, 1)), expected) /* → true */
seed(5); same(flatten(deal(1..100, 4, 5)), take(expected, 20)) /* → true */
seed(5); expected set by_hand(1..1500, 1500); seed(5); same(shuffle(1..1500), expected) /* → true */
seed(5); expected set by_hand(["b", "b", "b", "a", "c", "c"], 6)
seed(5); same(shuffle({b: 3, a: 1, z: 0, c: 2}), expected) /* → true */
seed(5); expected set 9 # d6; seed(5); same(9 # choose(1..6), expected) /* → true */
