sweep({a: 1..2, b: [10]}, { a set d6; a * b })    /* → [{"a":1,"b":10,"result":10}, {"a":2,"b":10,"result":20}] */

sweep({a: 1..2, b: 3..4}, a * 10 + b).result      /* → [13, 14, 23, 24] */
sweep({a: [1]}, {twice: a * 2, next: a + 1})      /* → [{"a":1,"twice":2,"next":2}] */
sweep({a: [1]}, tally([a]))                       /* → [{"a":1,"result":{1:1}}] */
sweep({a: []}, a)                                 /* → [] */
sweep({a: [1]}, {a: a + 1})                       /* error: both called "a" */

/ Every combination starts from the same variables and the same random state /
x set 0; [sweep({a: 1..2}, x += a).result, x]     /* → [[1, 2], 0] */
len(unique(sweep({a: 1..3}, [0 * a, d1000, simulate(3, d1000)]).result))   /* → 1 */

/ A pin holds against `gets` too, and lets go afterwards /
setup gets { n gets 2 }; sweep({n: [5]}, { setup; n }).result   /* → [5] */
setup; n                                          /* → 2 */

sweep({die: [quote(d1), quote(2d1)]}, die)        /* → [{"die":"d1","result":1}, {"die":"2d1","result":2}] */
sweep({die: [d12, 2d6]}, die)                     /* error: rolled once … quote */

players set 2; sweep({plyers: 1..2}, players)     /* error: never mentions … `players` */
t set 0; sweep({t: 1..2}, { t += 1; t })          /* error: updates from itself */
f(n) gets sweep({n: 1..2}, n); f(1)               /* error: is a local */
sweep(1..2, 0)                                    /* error: dictionary of settings */
sweep({a: 0..1}, 1 / a)                           /* error: zero … {"a":0} */

n set 3; pot set n * 2; sweep({n: 1..2}, mean(simulate(9, pot + n + d6)))   /* warning: `pot` was set from `n` … gets */

n set 3; pot set n * 2; sweep({n: 1..2}, { pot set n * 2; pot }).result     /* → [2, 4] */

n set 3; pot gets n * 2; sweep({n: 1..2}, pot).result                       /* → [2, 4] */

n set 3; play gets { str += "n=" + n; n }; play; sweep({n: 1..2}, play).result   /* → [1, 2] */

/ Functions of numbers work on the results, and leave the settings /
round(sweep({p: [0.006, 0.008]}, 1 / p))            /* → [{"p":0.006,"result":166.67}, {"p":0.008,"result":125}] */
percent(sweep({n: 1..2}, n / 4))                    /* → [{"n":1,"result":"25%"}, {"n":2,"result":"50%"}] */
round(sweep({c: ["a", "bb"]}, len(c) / 3)).result   /* → [0.33, 0.67] */
rows set sweep({p: [-0.125], on: [true]}, {a: p / 3, b: on})
[floor(rows), abs(rows).p, round(first(filter(rows, r -> r.on)))]
/* → [[{"p":-0.125,"on":true,"a":-1,"b":1}], [-0.125], {"p":-0.125,"on":true,"a":-0.04,"b":1}] */
round(merge(rows[0], {c: 0.125})).p /* → -0.125 */
unique(simulate(600, round(choose(rows)).p + 0 * d2)) /* → [-0.125] */
round([{p: 0.006, name: "orc", low: null}])         /* → [{"p":0.01,"name":"orc","low":null}] */
percent(summary([true, false])).count               /* → 2 */
round({a: "0.5"})                                   /* error: works on numbers */
