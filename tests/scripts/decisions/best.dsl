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

/ A recursion that adds floats on its way back is a loop with rewards, unless the sum is looked at /
v(s) gets if[chance(0.1), 0, if[decide(["a", "b"], s) = "a", 1.5 + v(0), s * 0.5 + v(min(s + 1, 10))]]
round(best(v(0)).value, 8)                                                /* → 26.37852318 */
places set map(1..12, i -> [(i * 37) % 23, (i * 53) % 29])
apart(a, b) gets sqrt(sum((places[a] - places[b]) ^ 2))
tour(at, left) gets if[len(left) = 0, apart(at, 0), { local to set decide(left, [at, left]); apart(at, to) + tour(to, without(left, [to])) }]
round(best(-tour(0, 1..8)).value, 6)                                      /* → -69.155397 */
steps_left(n) gets if[n = 0, 0, decide([[0.3, 0.2, 0.1][n - 1], 0], n) + steps_left(n - 1)]
best(steps_left(3) = 0.1 + (0.2 + 0.3)).value                             /* → 1 */

/ Each player's score is a reward, wherever it is kept /
turn(seat, t) gets if[decide(["roll", "bank"], {t: t}, seat) = "roll", d6 * 0.37, 1.3]
best({ s set [0, 0]; for t in 0..59 { s[t % 2] += turn(t % 2, t) }; s }).value   /* → [39, 39] */
best({ s set {a: 0, b: 0}; for t in 1..60 { s[choose(["a", "b"])] += turn(0, t) }; sum(values(s)) }).value   /* → 78 */

/ Views that are equal share a row, and the rows are in order /
best({ x set d2; decide([1, 2], if[x = 1, {a: 1, b: 2}, {b: 2, a: 1.0}]) }).strategy   /* → [{"a":1,"b":2,"choice":2,"margin":1}] */
best({ x set d3; decide([1, 2], [-x, "\(x)"]) }).strategy.view             /* → [[-3, "3"], [-2, "2"], [-1, "1"]] */

/ A game that is far too large is refused long before it reaches a limit /
best({ b set 16 # 0; for t in 1..40 { b[decide(0..15, b)] += d4 }; max(b) })   /* error: too many states … forecast … `b` */

/ A slippery grid is one large cycle, whose chains are hard to solve /
walk gets {
  [x, y, steps] set [0, 0, 0]
  while x + y < 38 {
    local way set decide([[0, 1], [1, 0], [0, -1], [-1, 0], [0, 0]], {x: x, y: y})
    if chance(0.2) { way set choose([[0, 1], [1, 0], [0, -1], [-1, 0]]) }
    [x, y] set clamp([x, y] + way, 0, 19)
    steps += 1
  }
  -steps
}
plan set best(walk); follow(plan.strategy); abs(mean(exact(walk)) - plan.value) < 1e-10   /* → true */
