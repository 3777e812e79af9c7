/ The mean number of spins, exactly, until one of two players with `size` coins cannot pay /
spins_to_the_end gets {
  coins set [size, size]; pot set 0; seat set 0; spins set 0
  while true {
    if pot = 0 {
      if min(coins) = 0 { return spins }
      coins -= 1; pot set 2
    }
    spins += 1
    face set d4
    if face = 3 and coins[seat] = 0 { return spins }
    gain set if[face = 1, ceil(pot / 2), face = 2, pot, face = 3, -1, 0]
    coins[seat] += gain; pot -= gain
    seat set 1 - seat
  }
}
print(mean(exact(spins_to_the_end)))
