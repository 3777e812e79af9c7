/ The chance that a pass-line bet wins /
pass_line gets {
  first_throw set 2d6
  if first_throw in [2, 3, 12] { return false }
  if first_throw in [7, 11] { return true }
  while true {
    throw set 2d6
    if throw = 7 { return false }
    if throw = first_throw { return true }
  }
}
print(mean(simulate(size, pass_line)))
