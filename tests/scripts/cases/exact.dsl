/ Exact answers /

exact(d2 + d2) /* → {2:0.25,3:0.5,4:0.25} */

exact({ x set d6; x - x }) /* → {0:1} */

fractions(d6 - d6 = 0)[true] /* → 1/6 */

mean(fractions(4d6kh3)) /* → 15869/1296 */

at_least(fractions(2d20kh1), 15) /* → 51/100 */

median(exact(d12)) /* → 6 */

fractions(sum((d3 - 1) # d6))[0] /* → 1/3 */

fractions({ ill set chance(0.01); given(chance(if[ill, 0.8, 0.096])); ill })[true] /* → 25/322 */

fractions(count(sample({land: 24, spell: 36}, 7), "land") in 2..4)[true] /* → 125902/162545 */

exact({ given(d6 = 7); 1 }) /* error: given */

exact(random()) /* error: simulate */
