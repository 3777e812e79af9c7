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
