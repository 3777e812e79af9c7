/ Load monsters from a spreadsheet, sweep a duel over the hero's level, and save the chart /
/ It reads monsters.csv from the working directory: `gelt examples monsters --into .` writes both files /

monsters set load("monsters.csv")
table(monsters)

level set 1
hero gets {hp: 6 + 8 * level, armour: 16, attack: 4 + floor(level / 2), die: 8, bonus: 2 + level}

/ A blow lands if d20 and the attack bonus reach the target's armour /
blow(by, target) gets if[d20 + by.attack >= target.armour, d(by.die) + by.bonus, 0]

/ The hero strikes first, and they take turns until one falls /
hero_beats(monster) gets {
  local mine set hero.hp
  local theirs set monster.hp
  while mine > 0 {
    theirs -= blow(hero, monster)
    if theirs <= 0 { return true }
    mine -= blow(monster, hero)
  }
  false
}

win_percent(monster) gets round(100 * mean(simulate(20_000, hero_beats(monster))), 1)

wins set sweep({level: 1..8}, dict(monsters.name, map(monsters, win_percent)))
table(wins)
plot(wins)
save(wins, "monsters.svg", "Duels that the hero wins, in percent")
