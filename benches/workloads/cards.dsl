/ The chance that `size` cards from a pack hold both three of a kind and a run of five, with aces low /
pack set dict(1..13, 4)
longest_run(hand) gets {
  local run set 0
  local longest set 0
  for rank in 1..13 {
    run set if[rank in hand, run + 1, 0]
    longest set max(longest, run)
  }
  longest
}
both gets {
  hand set sample(pack, size)
  max(values(tally(hand))) >= 3 and longest_run(hand) >= 5
}
print(mean(exact(both)))
