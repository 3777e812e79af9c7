x set 0; [simulate(3, { x += sign(d6); x }), 3 # { x += sign(d6); x }]   /* → [[1, 1, 1], [1, 2, 3]] */

min(simulate(500, { r set d6; given(r > 4); r }))                        /* → 5 */

simulate(d6, 1000)                                                       /* error: simulate(1000, d6) */
game gets d6; n set 10; game |> simulate(n)                              /* error: simulate(n, game) */

roll set 2d6; simulate(5, roll)                                          /* warning: gets */

simulate(0, d6)                                                          /* → [] */
simulate(-1, d6)                                                         /* error: whole number from 0 */

/ A study neither uses nor shifts the rolls outside it /
seed(5); a set 5 # d100; seed(5); b set simulate(9, d6); same(a, 5 # d100)   /* → true */

/ Two studies differ, and more trials only add to the same ones /
same(simulate(20, d100), simulate(20, d100))                             /* → false */
seed(2); a set simulate(5, d100); seed(2); same(a, take(simulate(3000, d100), 5))   /* → true */

/ Reducing as it goes gives what reducing the array gives /
seed(3); a set simulate(3000, random()); seed(3); mean(simulate(3000, random())) = mean(a)   /* → true */

/ Locals are read, and what a trial sets is undone /
f(k) gets { local r set simulate(2, { k += sign(d6); fresh set k; k }); [r, k] }; f(4)   /* → [[5, 5], 4] */
fresh                                                                    /* error: has not been set */

unique(simulate(50, { if d6 > 0 { return "left" }; "stayed" }))          /* → ["left"] */

simulate(2, { print("unseen"); sign(d6) }) |> print                      /* output: [1,1] */
simulate(2, { seed(1); d6 })                                             /* error: inside a study */
given(true)                                                              /* error: only inside */
simulate(1, { given(d6 = 7); 1 })                                        /* error: 1000000 times in a row */

/ The error is that of the lowest trial that fails, with the way there /
seed(1); index_of(simulate(9000, d1000), 7) + 1                          /* → 1614 */
seed(1); risky gets 1 / (d1000 - 7); simulate(9000, risky)               /* error: zero … trial 1614 */

/ A trial may define things, and a script may take the study's name /
setup gets { die gets d1 + 1 }; simulate(2, { setup; die })              /* → [2, 2] */
simulate(a, b) gets a + b; simulate(1, 2)                                /* → 3 */

/ Code that the study cannot see into still reads and writes the variables /
moves set [quote({ x += 10 }), quote({ x += 10 })]; simulate(2, { x set 1; made set choose(moves); x })   /* → [11, 11] */
down(n) gets if n > 0 { x += k; down(n - 1) }; simulate(2, { x set 0; k set sign(d6); down(3); x })   /* → [3, 3] */
