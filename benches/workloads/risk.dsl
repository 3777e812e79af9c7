/ The chance that ten armies take a territory held by ten, in Risk /
battle(attackers, defenders) gets {
  while attackers > 0 and defenders > 0 {
    local attack set highest(min(3, attackers) # d6, 2)
    local defence set highest(min(2, defenders) # d6, 2)
    for i in 0..min(len(attack), len(defence))-1 {
      if attack[i] > defence[i] { defenders -= 1 } else { attackers -= 1 }
    }
  }
  attackers > 0
}
print(mean(simulate(size, battle(10, 10))))
