/ Statistics of stored results /

freq(["b", "a", "b", "b"]) /* → {"a":0.25,"b":0.75} */

[max(tally([1, 1, 5])), argmax(tally([1, 1, 5])), tally([1, 1, 5])[3]] /* → [5, 1, 0] */

[mean([1, 2, 3, 6]), median([1, 2, 3, 6]), variance([1, 2, 3, 6])] /* → [3, 2, 3.5] */

mean([[0, 10], [2, 20]]) /* → [1, 15] */

at_least([1, 2, 2, 3]) /* → {1:1,2:0.75,3:0.25} */
