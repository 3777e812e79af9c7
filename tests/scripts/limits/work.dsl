/ Depth of calls, on the threads of a simulation too /
depth(n) gets if[n = 1, 1, 1 + depth(n - 1)]; depth(20000)            /* → 20000 */
depth(20001)                                                          /* error: more than 20000 deep */
max(simulate(300, depth(if[d50 = 1, 19000, 1])))                      /* → 19000 */
simulate(300, depth(if[d50 = 1, 30000, 1]))                           /* error: more than 20000 deep */

x gets x + 1; x                                                       /* error: more than 20000 deep … `x set */
f(n) gets map([n], x -> f(x + 1)); f(0)                               /* error: more than 20000 deep */

/ Studies inside one another /
nested(n) gets if[n = 0, sign(d6), sum(simulate(1, nested(n - 1)))]; nested(100)   /* → 1 */
nested(101)                                                           /* error: more than 100 deep */

/ Repetitions: the first of the allowed ones fails, which shows that they began /
sum(1e12 # 1 / 0)                                                     /* error: zero */
sum((1e12 + 1) # 1 / 0)                                               /* error: repetitions */
sum(simulate(1e12, d6 / 0))                                           /* error: zero */
sum(simulate(1e12 + 1, d6 / 0))                                       /* error: repetitions */
1e15 # 0                                                              /* error: repetitions */

/ Combinations of a sweep /
sweep({a: 1..1000, b: 1..1000}, a / (b - 1))                          /* error: zero */
sweep({a: 1..1001, b: 1..1000}, a / (b - 1))                          /* error: combinations */

/ States of `exact`, whose weights still add up to the last digit /
abs(exact(d5000000 % 2)[0] - 0.5) < 1e-15                             /* → true */
exact(d5000001 % 2)                                                   /* error: too many states */
