/ Dice notation and repetition /

faces(die) gets keys(tally(3000 # die))
faces(quote(D6)) /* → [1, 2, 3, 4, 5, 6] */
faces(quote(2dF)) /* → [-2, -1, 0, 1, 2] */
same(faces(quote(d%)), 1..100) /* → true */
faces(quote(3d2kh2)) /* → [2, 3, 4] */
take(faces(quote(d2!)), 3) /* → [1, 3, 5] */

/ Each notation draws its dice in order, as the long form does /
agree(short, long) gets { seed(3); local a set 200 # short; seed(3); same(a, 200 # long) }
agree(quote(3d6), quote(d6 + d6 + d6)) /* → true */
agree(quote(4d6kh3), quote(sum(highest(4 # d6, 3)))) /* → true */
agree(quote(4d6dl1), quote(4d6kh3)) /* → true */
agree(quote(4d6dh1), quote(sum(lowest(4 # d6, 3)))) /* → true */
agree(quote(2d20kl1), quote(min(d20, d20))) /* → true */
agree(quote(3d4!kh1), quote(max(3 # d4!))) /* → true */
agree(quote(d6!=3), quote(d6 != 3)) /* → true */
agree(quote(d8), quote(d(4 + 4))) /* → true */

i set 0; 2 # 2 # (i += 1) /* → [[1, 2], [3, 4]] */
(-1) # 0 /* error: from 0 */
1.5 # 0 /* error: whole number */
1e15 # 0 /* error: repetitions */

mean(fractions(2d6ro1)) /* → 47/6 */
mean(fractions(2d6ro<=2)) /* → 25/3 */
mean(fractions(1d6rr1)) /* → 4 */
fractions(1d4rr>=3) /* → {1:1/2,2:1/2} */
fractions(1dFro<=0) /* → {-1:2/9,0:2/9,1:5/9} */
same(fractions(4d6rr<=2kh3), fractions(4d4kh3 + 6)) /* → true */
fractions(1d3!rr3) /* → {1:1/2,2:1/2} */
round([mean(exact(1d6rr1!)), mean(exact(1d6!ro1))], 6) /* → [5, 4.862069] */
abs(mean(simulate(20000, 1d6!ro1)) - 4.862) < 0.1 /* → true */
abs(mean(simulate(20000, 2d6ro<=2)) - 25 / 3) < 0.06 /* → true */
sort(unique(simulate(2000, 1d6rr<=3))) /* → [4, 5, 6] */
seed(3); a set 9 # 1d6ro<=3; seed(3); same(a, 9 # { local r set d6; if[r <= 3, d6, r] }) /* → true */
1d2rr1!=2 /* → false */
d6ro1 set 3; d6ro set 1; [d6ro1, d6ro<=2] /* → [3, true] */
1d2rr<=2 /* error: never … 1d2ro<=2 */
1d2rr1! /* error: never */
2d6ro7 /* error: no face … 1 to 6 */
2d6r1 /* error: 2d6ro1 … 2d6rr1 */
4d6rr<3kh3 /* error: 4d6rr<=2kh3 … 4d6rr<=3kh3 */
