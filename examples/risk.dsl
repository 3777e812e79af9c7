/ A Risk battle, fought until one side has no armies left /

/ The armies lost in one roll, as [attacker, defender]. Ties go to the defender /
losses(attack_dice, defence_dice) gets {
  local pairs set min(attack_dice, defence_dice)
  local wins set count(highest(attack_dice # d6, pairs) > highest(defence_dice # d6, pairs))
  [pairs - wins, wins]
}

/ What is left of both sides. The army that must stay at home is not among the attackers /
battle(attackers, defenders) gets {
  local armies set [attackers, defenders]
  while all(armies > 0) {
    armies -= losses(min(3, armies[0]), min(2, armies[1]))
  }
  armies
}

conquers(attackers, defenders) gets battle(attackers, defenders)[0] > 0

/ One battle, then the odds of one roll and of the whole battle /
battle(10, 8)
fractions(losses(3, 2))
exact(conquers(10, 8))[true] |> percent

/ How many attackers does it take to beat five defenders? /
sweep({attackers: 3..9}, {wins: percent(exact(conquers(attackers, 5))[true], 0)}) |> table
