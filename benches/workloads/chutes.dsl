/ The chance that the first of two players wins Chutes and Ladders /
ladders set {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
chutes set {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}
jumps set merge(ladders, chutes)
winner gets {
  squares set [0, 0]
  while true {
    for player in 0..1 {
      reached set squares[player] + d6
      if reached <= 100 { squares[player] set get(jumps, reached, reached) }
      if squares[player] = 100 { return player }
    }
  }
}
print(mean(simulate(size, winner = 0)))
