/ Roll some dice, and keep the best three /
dice set 4
sides set 6
score gets sum(highest(dice # d(sides), 3))

exact(score)
