/ Nesting of data /
x set []; for i in 2..1000 { x set [x] }; y set x + 1
[len(stringify(x)), same(x, y), len(tally([x[0], y[0]]))]             /* → [2000, true, 1] */
[x]                                                                   /* error: nested more than 1000 */
x set {}; while true { x set {a: x} }                                 /* error: nested more than 1000 */
f set x -> x; while true { local g set f; f set x -> g(x) }           /* error: nested more than 1000 */

/ Depth that has been taken out again does not count /
a set [0]; for i in 1..3000 { a[0] set [a]; a[0] set 0 }; a           /* → [0] */

/ Items in a value, with a shared part counted each time /
x set [1]; for i in 1..26 { x set [x, x] }; len(x)                    /* → 2 */
sum(simulate(600, len(if[d6 > 6, 0, x[0]])))                          /* → 1200 */
[x, x]                                                                /* error: more than 250000000 items */
1e9 # 0                                                               /* error: more than 250000000 items */
1e6 # x                                                               /* error: more than 250000000 items */
1..1e12                                                               /* error: more than 250000000 items */

/ Digits in a number /
10^999999 % 7                                                         /* → 6 */
10^1000001                                                            /* error: more than 1000000 digits */
9^9^9^9                                                               /* error: more than 1000000 digits */
x set 2; while true { x set x * x }                                   /* error: more than 1000000 digits */

/ Length of a text /
len(pad("", 2^30))                                                    /* → 1073741824 */
pad("", 2^30 + 1)                                                     /* error: longer than 1024 MB */
