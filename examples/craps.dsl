/ The pass line at craps: the chance of winning as a fraction, and how long a bet lasts /
pass_line gets {
  throws set 1
  point set 2d6
  if point in [7, 11] { return true }
  if point in [2, 3, 12] { return false }
  while true {
    roll set 2d6
    throws += 1
    if roll = point { return true }
    if roll = 7 { return false }
  }
}

print("wins:", fractions(pass_line)[true])
print("mean payoff:", mean(fractions(if[pass_line, 1, -1])))

length set exact({ pass_line; throws })
print("mean throws:", mean(length))
print("ten throws or more:", percent(at_least(length, 10)))
