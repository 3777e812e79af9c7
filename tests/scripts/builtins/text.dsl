/ Text, and talking to the player /

[stringify("a\"b"), stringify({a: [1, null]})] /* → ["\"a\\\"b\"", "{\"a\":[1,null]}"] */

number(["1_000", "+5", "−2", ".5", "1e3", "2.5E-1", "4 / 6", true, 7])
/* → [1000, 5, -2, 0.5, 1000, 0.25, 2/3, 1, 7] */
number("1e30") + 1 /* → 1000000000000000000000000000001 */
number("") /* error: spells a number */
number("nan") /* error: spells a number */
number("inf") /* error: spells a number */
number("1,5") /* error: spells a number */
number("1/0") /* error: spells a number */
number("1e999999999") /* error: digits */

[upper(["straße"]), lower("ÀB"), trim("\t a b\n")] /* → [["STRASSE"], "àb", "a b"] */
upper(3) /* error: works on text */

[split("", ","), split("a,,b", ","), split("נס", ""), split("", "")]
/* → [[""], ["a", "", "b"], ["נ", "ס"], []] */
[join([], "-"), join(["a", [1, "b"], null], "-")] /* → ["", "a-[1,\"b\"]-null"] */
join(100000 # 0, pad("", 100000)) /* error: longer than */

replace("aaa", "aa", "b") /* → "ba" */
replace("a", "", "b") /* error: empty text */
replace(pad("", 100000), " ", pad("", 100000)) /* error: longer than */

[pad("נס", 3), pad(1234, 2), pad([1], -4)] /* → [" נס", "1234", "[1] "] */
pad(1, 1e12) /* error: longer than */
pad(1, -1e30) /* error: longer than */

percent([0, 1, 0.00004, -0.125, true]) /* → ["0%", "100%", "0%", "-12.5%", "100%"] */
[percent(0.285, 0), percent(number("244/495"), 4)] /* → ["29%", "49.2929%"] */
percent(freq([1, 2, 2])) /* → {1:"33.33%",2:"66.67%"} */
percent(1, 1e9) /* error: from 0 to 100 */

map([null, true, 1, "", [], {}, abs], type)
/* → ["null", "boolean", "number", "text", "array", "dictionary", "function"] */
type(quote(d6)) /* → "quote" */

print("a"); print(); print(1.5, "b", {c: "d"})
/* output:
a

1.5 b {"c":"d"}
*/

assert(1 = 2, "pot is " + 3) /* error: assertion failed: pot is 3 */
assert([true]) /* error: all */
ask("Name?") /* error: input has ended */
simulate(2, d6 + ask("Bet?")) /* error: inside a study */
help(shufle) /* error: `shuffle` */

/ A long text changes case as a short one does /
upper("a" + join(50000 # "éß", "")) = "A" + join(50000 # "ÉSS", "")  /* → true */
lower(join(50000 # "ΟΣ ΣΟ", " ")) = join(50000 # "ος σο", " ")  /* → true */
