/ Dreidel to the last player /
pay(who) gets if[coins[who] > 0, { coins[who] -= 1; pot += 1 }, playing[who] set false]
dreidel(n, k) gets {
  coins set n # k
  playing set n # true
  pot set 0
  seat set 0
  spins set 0
  while true {
    if pot = 0 { for who in where(playing) { pay(who) } }
    if count(playing) <= 1 { break }
    while not playing[seat] { seat set (seat + 1) % n }
    spin set d4
    spins += 1
    taken set if[spin = 2, pot, spin = 3, ceil(pot / 2), 0]
    coins[seat] += taken
    pot -= taken
    if spin = 4 { pay(seat) }
    seat set (seat + 1) % n
  }
  [playing[0], spins]
}
fractions(dreidel(2, 2)[0])[true]  /* → 26405/49981 */
round(mean(exact(dreidel(2, 2)))[1] * 1491, 6)  /* → 11152 */
mean(exact(dreidel(2, 5)))  /* → [0.511676162916, 44.3812379062] */
mean(exact(dreidel(2, 10)))  /* → [0.505685524806, 180.973925361] */
round(mean(exact(dreidel(2, 20))), 7)  /* → [0.5028059, 737.0068269] */
mean(exact(dreidel(3, 3)))  /* → [0.37685978365, 39.1308720438] */
