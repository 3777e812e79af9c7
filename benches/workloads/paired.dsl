/ Two pools of `size` d10 are sorted and paired off, as in Risk. The mean number of pairs that the attacker wins /
wins gets {
  attack set sort(size # d10)
  defence set sort(size # d10)
  count(attack > defence)
}
print(mean(exact(wins)))
