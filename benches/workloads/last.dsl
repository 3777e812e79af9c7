/ The chance that the first of four seats is the last one in at dreidel, with five coins each /
seats set 4
pay(seat) gets if coins[seat] > 0 { coins[seat] -= 1; pot += 1 } else { playing[seat] set false }
survivor gets {
  coins set seats # 5; playing set seats # true; pot set 0; turn set 0
  while true {
    if pot = 0 {
      for seat in 0..seats-1 { if playing[seat] { pay(seat) } }
    }
    if count(playing) = 1 { return index_of(playing, true) }
    while not playing[turn] { turn set (turn + 1) % seats }
    face set d4
    if face = 1 {
      coins[turn] += pot; pot set 0
    } else if face = 2 {
      half set ceil(pot / 2)
      coins[turn] += half; pot -= half
    } else if face = 3 {
      pay(turn)
    }
    turn set (turn + 1) % seats
  }
}
print(mean(simulate(size, survivor = 0)))
