/ Dreidel for four, played `size` times in a plain loop, and so by the ordinary evaluator /
seats set 4; ante set 3; kept set 0
for game in 1..size {
  coins set seats # 10; pot set 0
  for round in 1..100 {
    for seat in 0..seats-1 {
      if pot = 0 { coins set coins - ante; pot set seats * ante }
      face set d4
      gain set if[face = 1, floor((pot + 1) / 2), face = 2, pot, face = 3, -ante, 0]
      coins[seat] set coins[seat] + gain
      pot set pot - gain
    }
  }
  kept set kept + coins[0]
}
print(kept / size)
