/ A role-playing fight: a knight against an ogre, with initiative, critical hits and a potion /

/ A quote is rolled afresh each time it is read, so each hit does its own damage /
knight set {name: "Knight", hp: 30, armour: 17, bonus: 6, damage: quote(d8 + 4), potions: 1}
ogre set {name: "Ogre", hp: 42, armour: 11, bonus: 5, damage: quote(2d8 + 3), potions: 0}
drinks_below set 10

/ A line of the log. Studies leave this work out, since it cannot change who wins /
say(line) gets str += "\(line)\n"

/ The damage of one attack: a 20 always hits and rolls damage twice, and a 1 always misses /
strike(attacker, target) gets {
  local roll set d20
  if roll = 20 { attacker.damage + attacker.damage }
  else if roll > 1 and roll + attacker.bonus >= target.armour { attacker.damage }
  else { 0 }
}

take_turn(me) gets {
  local foe set 1 - me
  if fighters[me].hp < drinks_below and fighters[me].potions > 0 {
    fighters[me].potions -= 1
    fighters[me].hp += 2d4 + 6
    say("\(fighters[me].name) drinks a potion, and is up to \(fighters[me].hp)")
  } else {
    local damage set strike(fighters[me], fighters[foe])
    fighters[foe].hp set max(0, fighters[foe].hp - damage)
    say(fighters[me].name + if[damage = 0, " misses", " hits for \(damage)"])
  }
}

/ One fight, worth the name of the winner /
fight gets {
  fighters set [knight, ogre]
  local turn set choose([0, 1])
  while all(fighters.hp > 0) {
    take_turn(turn)
    turn set 1 - turn
  }
  fighters[argmax(fighters.hp)].name
}

play gets { local winner set fight; say("\(winner) wins"); str }

play
simulate(10000, fight) |> freq |> percent(0)
