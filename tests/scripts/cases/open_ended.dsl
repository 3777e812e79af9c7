/ Games with no fixed end /

round(mean(exact(d6!)), 9) /* → 4.2 */

fractions({ r set 5; while r > 4 { r set d6 }; r <= 3 })[true] /* → 3/4 */

exact({ r set 1; while r < 3 { r set d2 }; r }) /* error: never */

max(exact(d6!)) /* error: max */

mean(exact({ w set 1; while chance(0.5) { w set w * 2 }; w })) /* error: mean */
