/ Two pools of `size` d20. Each die above the other side's best is a hit. The mean hits of the winner /
hits gets {
  mine set size # d20
  theirs set size # d20
  count(mine > max(theirs)) + count(theirs > max(mine))
}
print(mean(exact(hits)))
