/ Dice whose faces are only labels. The small cases are also what listing every game gives /

/ Counts, names that the game uses, and two dice that are compared /
fractions({ c set 5 # 0; for x in 6 # d5 { c[x - 1] += 1 }; max(c) })  /* → {2:324/625,3:248/625,4:48/625,5:24/3125,6:1/3125} */
fractions({ s set []; for i in 1..5 { x set d4; s set append(s, x) }; len(unique(s)) + 10 * count(s, 2) })  /* → {1:3/1024,2:45/512,3:75/512,12:15/1024,13:105/512,14:45/256,22:15/512,23:45/256,24:15/256,32:15/512,33:15/256,42:15/1024,51:1/1024} */
fractions({ c set dict(1..4, 0); for i in 1..4 { c[d4] set c[d4] + 1 }; sum(c) })  /* → {1:3/256,2:33/256,3:495/2048,4:313/1024,5:21/128,6:207/2048,7:57/2048,8:3/256,9:3/512,10:3/2048} */

/ Each of these tells the faces apart /
fractions({ c set [0, 0, 0, 1]; for i in 1..3 { c[d4 - 1] += 1 }; max(c) })  /* → {1:3/32,2:45/64,3:3/16,4:1/64} */
fractions({ c set 4 # 0; for i in 1..3 { c[d4 - 1] += 1 }; argmax(c) })  /* → {0:7/16,1:1/4,2:5/32,3:5/32} */
fractions({ c set dict(1..4, 0); for i in 1..3 { c[d4] += 1 }; first(values(c)) })  /* → {0:27/64,1:27/64,2:9/64,3:1/64} */
fractions({ s set []; n set 0; for i in 1..3 { x set d4; n += any(append(s, 9) < x); s set append(s, x) }; n })  /* → {0:5/16,1:15/32,2:7/32} */

/ The birthday problem, and the coupon collector's, whose mean is 20 times the 20th harmonic number /
round(mean(exact({ seen set []; hit set false; for i in 1..23 { b set d365; if b in seen { hit set true }; seen set append(seen, b) }; hit })), 6)  /* → 0.507297 */
round(mean(exact({ seen set {}; days set 23 # d365; for b in days { seen[b] set true }; len(seen) < 23 })), 6)  /* → 0.507297 */
meets(seen, n) gets if[n = 0, false, { local b set d365; b in seen or meets(append(seen, b), n - 1) }]
round(mean(exact(meets([], 23))), 6)  /* → 0.507297 */
mean(fractions({ seen set 20 # false; n set 0; while not all(seen) { seen[d20 - 1] set true; n += 1 }; n }))  /* → 279175675/3879876 */
