/ Slips that would give a wrong number /

hp set 9; { hp = hp - 3; hp } /* error: set */

deck set 1..5; { shuffle(deck); deck } /* error: set */

sum 3#d6 /* error: sum( */

10 + 3#d6 /* error: ( */

a set [1, 2]; p set 0; a after p+1 /* error: ( */

x set 9; 1 < x < 5 /* error: and */

roll set 5; roll = 1 or 2 /* error: in */

pot set 7; pot // 2 /* error: floor */

d1 set 3 /* error: die */

d1! /* error: stop */

mean(3d6) /* error: exact */

freq([1, 2]) + 1 /* error: choose */

p set 0; halb gets p * 2; for p in 0..1 { print(halb) } /* warning: hides */
