/ The result is rows, and following them gives the value as a fraction /
twice gets { local roll set d4; if decide(["keep", "again"], {roll: roll}) = "keep" { roll } else { d4 } }
plan set best(twice); [plan.value, plan.gap]       /* → [3, 0] */
plan.strategy[0]                                   /* → {"roll":1,"choice":"again","margin":1.5} */
plan.strategy.choice                               /* → ["again", "again", "keep", "keep"] */
follow(plan.strategy); mean(fractions(twice))      /* → 3 */
best(twice)                                        /* → {"value":3,"gap":0,"strategy":[]} */
save(plan.strategy, "twice.csv"); same(load("twice.csv"), plan.strategy)   /* → true */

/ The columns /
best(decide([1, 2], [d2])).strategy[0]             /* → {"view":[1],"choice":2,"margin":1} */
best(decide([1, 2], {choice: 1})).strategy         /* → [{"view":{"choice":1},"choice":2,"margin":1}] */
best(decide(0..d2, null)).strategy.options         /* → [[0, 1], [0, 1, 2]] */
best(decide([1, 2], if[d2 = 1, {a: 1, b: 2}, {b: 2, a: 1}])).strategy   /* → [{"a":1,"b":2,"choice":2,"margin":1}] */
best({ann: decide([1, 2], 0, "ann"), bob: decide([3, 4], 0, "bob")}).strategy.player   /* → ["ann", "bob"] */
best({ decide([1, 2], "unused"); 1 }).strategy     /* → [{"view":"unused","choice":1,"margin":0}] */
best(d6).value                                     /* → 3.5 */
best(decide(1..3000, null) % 1000).strategy.choice /* → [999] */

/ Payoffs /
best({ decide([1, 2], 0); null })                  /* error: payoff must be a number … null */
best(decide(["win", "lose"], 0))                   /* error: payoff must be a number */
best(decide([1, [1, 2]], 0))                       /* error: differ in shape */
best(decide([1, 2], 0, 0) + decide([1, 2], 0, 1))  /* error: one number … [0, 1] */
best([decide([1, 2], 0, 3)])                       /* error: nothing for player 3 */
best(decide([1, 2], 0) * [1, -2]).value            /* → [2, -4] */
best(decide([1, 2], 0, 1) * [1, -2]).value         /* → [1, -2] */
best(decide([], 0))                                /* error: no options */
best(1 / decide([1, 0], 0))                        /* error: zero */
best(decide([1, 2], 0) * random)                   /* error: cannot be listed */
best({ n set 1; while d2 = 1 { n set 2 * n }; decide([0, 1], null) * n })   /* error: without bound */

/ A player who follows a strategy is part of the game /
pennies gets (decide([0, 1], null, 0) = decide([0, 1], null, 1)) * [1, -1]
follow(view -> if[d4 = 1, 0, 1], 1); best(pennies)   /* → {"value":[0.75,-0.75],"gap":0,"strategy":[{"view":null,"choice":1,"margin":0.5}]} */
best({ follow(view -> 0, 1); pennies }).value      /* → [1, -1] */
best({ follow(if[d2 = 1, view -> 0, view -> 1], 1); pennies }).value   /* → [0.5, -0.5] */
sweep({n: 2..3}, best(decide(1..n, null)).value).result   /* → [2, 3] */
exact(best(decide(1..d2, null)).value)             /* → {1.5:1} */

/ Evidence /
best({ r set d6; given(r > 2); decide([0, 1], null) * r }).value          /* → 4.5 */
best({ n set 0; while true { r set d6; given(r > 1); n += 1; if r > 4 { return decide([0, 1], null) - n } } }).value   /* → -1 */
best({ x set decide([1, 2], null); given(d2 = x); x })                    /* error: after a decision */
best({ given(d6 > 6); decide([1, 2], null) })                             /* error: impossible */

/ Of equally good options, the first that leads to an end /
best({ while decide(["wait", "go", "run"], null) = "wait" {}; 1 }).strategy.choice   /* → ["go"] */
best({ while decide(["wait", "go"], null) = "wait" {}; -1 }).value        /* → -1 */
best({ while decide(["try", "go"], null) = "try" and d2 = 1 {}; 1 }).strategy.choice   /* → ["try"] */
best({ at set 0; while at < 3 { at set max(0, at + decide([0, -1, 1], at)) }; 1 }).strategy.choice   /* → [1, 1, 1] */
best({ if decide(["trap", "safe"], 0) = "trap" { while d2 > 0 {}; 9 } else { 1 } })   /* → {"value":1,"gap":0,"strategy":[{"view":0,"choice":"safe","margin":null}]} */
best({ while true { decide([1, 2], null) }; 0 })                          /* error: no strategy ends */
best({ if d2 = 1 { while true { decide([1, 2], null) } }; 0 })            /* error: no strategy ends */
best({ n set 0; while decide([true, false], null) { n += 1 }; n })        /* error: without bound */
best({ n set 0; while decide([true, false], n) { if d2 = 1 { return 0 }; n += 1 }; n })   /* error: too many states … `n` */

/ Bold play is best in an unfair game, and in a fair one every bet is as good /
bet(p) gets { cash set 4; while cash in 1..9 { local b set decide(1..min(cash, 10 - cash), cash); cash += if[chance(p), b, -b] }; cash = 10 }
round(best(bet(0.4)).value, 9)                     /* → 0.271646859 */
plan set best(bet(0.5)); [plan.value, unique(plan.strategy.choice)]   /* → [0.4, [1]] */

/ Two players /
nim(n) gets { seat set 0; while true { n -= decide(1..min(n, 3), n, seat); if n = 0 { return [seat = 0, seat = 1] }; seat set 1 - seat } }
[best(nim(12)).value, best(nim(13)).value]         /* → [[0, 1], [1, 0]] */
passes(pay) gets { seat set 0; while decide(["pass", "end"], null, seat) = "pass" { seat set 1 - seat }; pay(seat) }
best(passes(seat -> [1, -1])).strategy.choice      /* → ["end", "end"] */
best(passes(seat -> (2 * seat - 1) * [1, -1]))     /* error: both players would rather stall */
best(passes(seat -> [seat, seat]))                 /* error: a position can repeat */
best({ while decide([true, false], null, 0) {}; decide([1, 2], null, 1) * [1, -1] })   /* error: player 0 can stall for ever */

/ Backward induction: the centipede stops at once /
centipede gets { for n in 0..3 { if decide(["pass", "take"], n, n % 2) = "take" { return if[n % 2 = 0, [n + 2, n], [n, n + 2]] } }; [4, 4] }
best(centipede).value                              /* → [2, 0] */
best({ x set d2; [decide([1, 2], x, 0) = x, decide([1, 2], null, 1) = x] })   /* error: hides something … add `x` to the view */
