/ A blank or a word among numbers keeps its place in the order of all data, with a warning /
median([8, null, 16]) /* warning: counts null as less than every number … median(filter([8, null, 16], x -> x != null)) */
hp set [8, null, 16, 20]; hp |> quantile(0.5) /* warning: quantile(filter(hp, x -> x != null), 0.5) */
median([8, "n/a", 16]) /* warning: the text "n/a" as more than every number … type(x) = "number" */
median(["8", "9", "16"]) /* warning: as text … median(number(["8", "9", "16"])) */
median(simulate(100, if d2 = 1 { d6 })) /* warning: median(filter(simulate(100, if d2 = 1 */
median(exact(if[d3 = 1, null, d6])) /* warning: `given` */
argmin([8, null, 16]) /* warning: `argmin` counts null */
argmax([8, "n/a", 16]) /* warning: `argmax` counts the text */
min([{cost: 1}, {cost: null}], row -> row.cost) /* warning: `min` counts null */
[median(["b", "a", "c"]), median([true, 2, 3]), argmax([8, null, 16]), argmin(["b", "a"])] /* → ["b", 2, 2, 1] */
