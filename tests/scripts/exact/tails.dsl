/ A distribution that was cut off refuses what depends on its tail /
die set exact(d6!)
[min(die), median(die), variance(die), quantile(die, 0)]  /* → [1, 3, 10.64, 1] */
quantile(die, 1)  /* error: quantile … tail */
[summary(die).mean, summary(die).max]  /* → [4.2, null] */
min(exact(-d6!))  /* error: min … tail */
max(exact(d6! > 200))  /* error: max … tail */
max(exact(choose(die) + 1))  /* error: max … tail */
fractions(choose(die))  /* error: exact */
fractions(d6!)  /* error: exact */
exact({ roll set choose(die); given(roll > 130); roll })  /* error: cut off */

/ St Petersburg has no mean, until the bank runs out /
prize gets { pot set 2; while chance(0.5) { pot set pot * 2 }; pot }
median(exact(prize))  /* → 2 */
mean(exact(prize))  /* error: mean … tail */
mean(exact(prize + 1e12))  /* error: mean … tail */
mean(exact(prize / 1e9 + 1e6))  /* error: mean … tail */
mean(exact(d6! + 1e6))  /* → 1000004.2 */
mean(exact(choose(exact(prize))))  /* error: mean … tail */
mean(exact(min(prize, 2^40)))  /* → 41 */
fractions(prize)  /* error: exact */
mean(exact({ pot set 1; while chance(0.5) { pot set pot * 1.5 }; pot }))  /* → 2 */

/ The cut is measured after `given`, however unlikely the evidence /
exact({ roll set d6!; given(roll > 600); roll })[601]  /* → 0.166666666667 */
exact({ bent set chance(0.5); given(sum(2000 # chance(if[bent, 0.5, 0.5005])) = 2000); bent })[true]  /* → 0.119307885599 */
exact({ given(d6! = 6); 1 })  /* error: given … impossible */

/ An outcome is kept even if its probability underflows, and a finite game is not cut off /
max(exact(2000d2))  /* → 4000 */
max(exact({ run set 0; while run < 200 and d6 = 6 { run += 1 }; run }))  /* → 200 */

/ Games that may never end /
fractions({ r set d6; while r < 3 { r set d2 }; r })  /* error: never ends … 1/3 */
exact({ r set d4; turns set 0; while r = 1 { turns += 1 }; turns })  /* error: never ends … 0.25 */
spin(r) gets if[r > 1, r, 1 + spin(d2 - 1)]
exact(spin(d4))  /* error: never ends … 0.25 */

/ Endless states with a vanishing tail: a game of tennis /
game gets {
  [a, b] set [0, 0]
  while max(a, b) < 4 or abs(a - b) < 2 { if chance(0.6) { a += 1 } else { b += 1 } }
  a > b
}
exact(game)[true]  /* → 0.735729230769 */

/ Recursion that waits on itself /
explode gets { local roll set d6; if[roll = 6, 6 + explode, roll] }
mean(exact(explode))  /* → 4.2 */
wins gets d6 = 6 or not wins
round(exact(wins)[true] * 11, 9)  /* → 6 */
total(n) gets if[n = 0, 0, d6 + total(n - 1)]
mean(fractions(total(40)))  /* → 140 */

/ Counters /
mean(exact({ money set 0; while d6 != 1 { money += choose([-1, 1.5]) }; money }))  /* → 1.25 */
fractions({ turn set 0; while d6 != 6 { turn += 1 }; turn % 2 })  /* → {0:6/11,1:5/11} */
fractions({ at set 0; paid set 0; while abs(at) < 2 { local step set choose([-1, 1]); at += step; paid += step }; paid })  /* → {-2:1/2,2:1/2} */
fractions({ flips set ""; for i in 1..2 { flips += choose(["H", "T"]) }; flips })  /* → {"HH":1/4,"HT":1/4,"TH":1/4,"TT":1/4} */

/ A counter that is read only on the way out is still a counter: as a state, this would be refused /
duration gets {
  at set 50; steps set 0
  while true { at += choose([-1, 1]); steps += 1; if at in [0, 100] { return steps } }
}
round(mean(exact(duration)), 7)  /* → 2500 */

/ A counter beside a variable that grows without end /
mean(exact({ t set 0; g set {b: 0}; while d4 = 1 { t += d2; g.b += 1 }; [g.b, t] }))  /* → [0.333333333333, 0.5] */
exact({ t set 0; b set 1; while d2 = 1 { t += d2; b set b * 2 }; t >= b })[true]  /* → 0.15625 */

/ A table that says "roll twice more" /
treasure gets if[d100 = 100, treasure + treasure, d6]
round(mean(exact(treasure)) * 98, 9)  /* → 346.5 */

/ Odds that square with each call, far past what a float's exponent holds /
both(n) gets if[n = 0, chance(0.5), both(n - 1) and both(n - 1)]
exact(both(80))  /* → {false:1,true:0} */
exact({ given(both(20)); d2 })  /* → {1:0.5,2:0.5} */
exact({ given(both(80)); d2 })  /* error: given … too unlikely */

/ A rare outcome of a recursion is not lost /
jackpot gets if[d2 = 1, 0 + jackpot, 1e30 * chance(1e-30)]
mean(exact(jackpot))  /* → 1 */

/ A walk that drifts away is refused early, but not one with a far barrier /
exact({ p set 0; while p >= 0 { p += choose([-1, 1, 1]) }; p })  /* error: too many states … probability 0.5 … no end … `p` */
exact({ p set 1; while p != 0 and p != 250000 { p += choose([-1, 1, 1]) }; p })[0]  /* → 0.5 */
