/ Chutes and Ladders, solved: how long a game takes, and what going first is worth /
ladders set {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
chutes set {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}
jumps set merge(ladders, chutes)

turns_to_finish gets {
  square set 0
  turns set 0
  while square < 100 {
    next set square + d6
    if next <= 100 { square set get(jumps, next, next) }
    turns += 1
  }
  turns
}

length set exact(turns_to_finish)
print("mean turns:", mean(length))
print("fewest:", min(length))
print("the first of two players wins:", percent(exact(turns_to_finish <= turns_to_finish)[true]))
