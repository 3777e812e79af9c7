/ A reducer that is fed by `#` makes the same draws as the stored array, and leaves the generator alike /
agrees(e) gets {
  seed(7); local stored set 5000 # e; local after_stored set d1000000
  seed(7); same([tally(5000 # e), d1000000], [tally(stored), after_stored])
}
agrees(quote(5))                                     /* → true */
agrees(quote(choose(["a", "b", "a"])))               /* → true */
agrees(quote(if[chance(0.3), 2d4, d6!]))             /* → true */
agrees(quote({ local r set 3 # d6; max(r) - r[0] })) /* → true */
agrees(quote(20d20))                                 /* → true */
agrees(quote(if[d100 = 1, random(), 0]))             /* → true */
agrees(quote(choose({a: 1, b: 2})))                  /* → true */

/ Code that changes something runs every time /
x set 0; sum(2000 # { x += 1; x })                   /* → 2001000 */
f(k) gets [sum(2000 # (k += 1)), k]; f(0)            /* → [2001000, 2000] */

sum(5000 # 1 / (d20 - 7))                            /* error: zero */

n set 1; count(2000 # { n set 2; 2 }, n)             /* → 2000 */
