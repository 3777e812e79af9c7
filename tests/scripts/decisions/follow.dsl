/ A function of the view, or of the view and the options /
follow(view -> view + 1); decide([1, 2, 3], 1)                  /* → 2 */
follow((view, options) -> last(options)); decide([1, 2, 3], 1)  /* → 3 */
follow((view, options) -> len(options)); decide([2, 3, 2], 1)   /* → 2 */
follow(view -> 9); decide([1, 2], "here")                       /* error: picked 9 … [1, 2] … "here" */

/ A single option is taken without a decision /
decide(["go", "go"], null)                                      /* → "go" */
fractions(decide([d2], null))                                   /* → {1:1/2,2:1/2} */

decide([], null)                                                /* error: no options */
decide("ab", null)                                              /* error: needs an array of options */
decide([1, 2], x -> x)                                          /* error: view … must be data */
decide([abs, 2], 0)                                             /* error: options … must be data */
decide([1, 2])                                                  /* error: all that the player knows */
decide([1, 2], null)                                            /* error: input has ended */
exact(decide([1, 2], null))                                     /* error: `follow(strategy)` … `best( */
simulate(9, decide([1, 2], null, "ann"))                        /* error: player "ann" follows no strategy */
follow(3)                                                       /* error: a function, a table of rows or null */
plan set {value: 1, strategy: []}; follow(plan)                                /* error: follow(plan.strategy) */

/ Each player has their own, until one is given for all /
both gets [decide([1, 2], null, 0), decide([1, 2], null, "bob")]
follow(view -> 1); follow(view -> 2, "bob"); both               /* → [1, 2] */
simulate(2, both)                                               /* → [[1, 2], [1, 2]] */
follow(null, 0); exact(both)                                    /* error: player 0 follows no strategy */
follow(view -> 2); both                                         /* → [2, 2] */

/ A study undoes it, and a sweep can vary it /
follow(view -> 1); exact({ follow(view -> d2); decide([1, 2], null) })   /* → {1:0.5,2:0.5} */
decide([1, 2], null)                                            /* → 1 */
twice gets { local roll set d6; if decide([false, true], roll) { d6 } else { roll } }
follow(roll -> roll < least); sweep({least: 3..4}, mean(fractions(twice))).result   /* → [25/6, 17/4] */
sweep({rule: [roll -> true, roll -> roll < 4]}, { follow(rule); mean(fractions(twice)) }).result   /* → [7/2, 17/4] */
fractions({ follow(if[d2 = 1, view -> 1, view -> 2]); decide([1, 2], null) })   /* → {1:1/2,2:1/2} */

/ Tables /
rows set [{a: 1, b: "x", choice: "stay"}, {a: 2, b: "x", choice: "go"}]
follow(rows); decide(["go", "stay"], {b: "x", a: 1})            /* → "stay" */
fractions(decide(["go", "stay"], {a: d2, b: "x"}))              /* → {"go":1/2,"stay":1/2} */
decide(["go", "stay"], {a: 3, b: "x"})                          /* error: no row for the view {"a":3,"b":"x"} … ["go", "stay"] */
decide(["go", "stay"], {a: 1})                                  /* error: no row … entries ["a", "b"] */
decide(["go", "run"], {a: 1, b: "x"})                           /* error: picked "stay" */
follow([{view: 1, choice: 1}, {view: 1, choice: 2}])            /* error: row 2 … earlier row */
follow([{view: 1}])                                             /* error: row 1 … "choice" */
follow([1])                                                     /* error: row 1 … dictionary */
follow([{view: 1, choice: 1, chance: -1}])                      /* error: a number from 0 */

follow([{player: 0, view: null, choice: 1}, {player: 1, view: null, choice: 2}])
[decide([1, 2], null), decide([1, 2], null, 1)]                 /* → [1, 2] */
follow([{view: 0, options: [1, 2], choice: 2}, {view: 0, options: [1, 2, 3], choice: 3}])
[decide([1, 2], 0), decide([1, 2, 3], 0)]                       /* → [2, 3] */
follow([{view: 0, choice: "a", chance: 0.25}, {view: 0, choice: "b", chance: 0.75}])
fractions(decide(["a", "b"], 0))                                /* → {"a":1/4,"b":3/4} */
abs(mean(simulate(2000, decide(["a", "b"], 0) = "a")) - 0.25) < 0.04   /* → true */

/ Cells that a file has turned into text still match /
save([{card: 2, choice: 1}, {card: "ace", choice: "pass"}], "mixed.csv"); follow(load("mixed.csv"))
[decide([1, "pass"], {card: 2}), decide([1, "pass"], {card: "ace"})]   /* → [1, "pass"] */
save([{view: {1: number("1/3")}, choice: [1]}], "keys.json"); follow(load("keys.json"))
decide([[], [1]], {1: number("1/3")})                           /* → [1] */
follow([{view: "[1, 2]", choice: "[3, 4]"}]); decide([[], [3, 4]], [1, 2])   /* → [3, 4] */

/ What a spreadsheet does to a table is named /
follow([{roll: 1, why: "low", choice: "again"}]); decide(["keep", "again"], {roll: 1})   /* error: no row … remove_at(row, "why") */
follow([{Roll: 1, Choice: "again"}])                            /* error: no "choice" … "Choice" … case matters */

/ Arrays that have become text are read back, for the view and for the choice /
follow([{view: "[1,\"a\"]", choice: "[3,4]"}, {view: "[2,\"a\"]", choice: "5"}])
tally(simulate(200000, decide([5, [3, 4], "pass"], [d2, "a"]))) |> keys   /* → [5, [3, 4]] */

/ A script's own names win /
decide(x) gets x + 1; follow set 2; decide(follow)              /* → 3 */
