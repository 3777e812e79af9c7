/ The mean ability score: roll four dice and leave out the worst /
score gets {
  rolls set 4 # d6
  sum(rolls) - min(rolls)
}
print(mean(simulate(size, score)))
