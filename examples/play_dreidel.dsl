/ Play dreidel against the computer: spin for the pot, or stop while you are ahead /

names set ["You", "The computer"]
purses set [10, 10]
pot set 0

/ Moves coins from the pot to a player, or the other way if the amount is negative /
collect(seat, amount) gets { purses[seat] += amount; pot -= amount }

spin(seat) gets {
  local side set choose(["nun", "gimel", "hei", "shin"])
  local amount set {nun: 0, gimel: pot, hei: ceil(pot / 2), shin: -1}[side]
  collect(seat, amount)
  local result set if[amount > 0, "took \(amount)", amount < 0, "paid 1", "got nothing"]
  print("\(names[seat]) spun \(side) and \(result)")
}

wants_to_spin gets {
  print("You have \(purses[0]), the computer has \(purses[1]), and the pot holds \(pot)")
  ask("What now?", ["spin", "stop"]) = "spin"
}

play gets {
  local seat set 0
  while all(purses > 0) {
    if pot = 0 { collect(0, -1); collect(1, -1); continue }
    if seat = 0 and not wants_to_spin { break }
    spin(seat)
    seat set 1 - seat
  }
  local verdict set if[purses[0] = purses[1], "A draw", names[argmax(purses)] + " won"]
  print("\(verdict): \(purses[0]) coins to \(purses[1])")
}

play
