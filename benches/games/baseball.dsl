/* Dice baseball, with a commentary in lines such as "Top 3: Owls-4 doubles". The managers listen to it,
   and afterwards the scorer reads it to award fantasy points.
   `result` is the points of the player of the game. */

KINDS set {
  runner:  {odds: {fans: 14, grounds: 27, flies: 22, walks: 11, singles: 20, doubles: 4, triples: 1, homers: 1}, steals: 0.75},
  hitter:  {odds: {fans: 16, grounds: 24, flies: 25, walks: 8, singles: 18, doubles: 6, homers: 3}},
  slugger: {odds: {fans: 27, grounds: 17, flies: 23, walks: 11, singles: 10, doubles: 5, homers: 7}},
  rookie:  {odds: {fans: 28, grounds: 26, flies: 24, walks: 6, singles: 13, doubles: 3}, steals: 0.6},
}
POINTS set {singles: 3, doubles: 5, triples: 8, homers: 10, walks: 2, scores: 2, steals: 5, fans: -1}

club(name, order) gets {
  name: name, runs: 0, up: 0, faced: 0, relievers: 3,
  lineup: map(0..8, i -> merge(KINDS[order[i]], {name: name + "-" + (i + 1)}))
}
CLUBS set [
  club("Owls", split("runner runner hitter slugger slugger hitter hitter rookie rookie", " ")),
  club("Herons", split("runner hitter slugger slugger slugger hitter rookie rookie runner", " ")),
]

say(who, what) gets str set str + ["Top", "Bottom"][side] + " " + inning + ": " + who.name + " " + what + "\n"
commentary gets split(trim(str), "\n")

/* The fielding side changes its pitcher if three of the last eight lines were runs. */
review_pitcher gets {
  local fielding set clubs[1 - side]
  if fielding.relievers > 0 and fielding.faced >= 5 and count(take(commentary, -8), line -> "scores" in line) >= 3 {
    clubs[1 - side].relievers -= 1
    clubs[1 - side].faced set 0
    say(fielding, "change pitchers")
  }
}
score(runner) gets {
  clubs[side].runs += 1
  say(runner, "scores")
  review_pitcher
}

/* Each base holds a player or null. */
empty(base) gets same(bases[base], null)
advance(n) gets {
  for base in [2, 1, 0] {
    local runner set bases[base]
    if empty(base) { continue }
    bases[base] set null
    if base + n > 2 { score(runner) } else { bases[base + n] set runner }
  }
}
force(runner, base) gets {
  if base > 2 { return score(runner) }
  if not empty(base) { force(bases[base], base + 1) }
  bases[base] set runner
}
hit(n) gets batter -> {
  advance(if[outs = 2, n + 1, n])
  if n = 4 { score(batter) } else { bases[n - 1] set batter }
}
PLAYS set {
  singles: hit(1), doubles: hit(2), triples: hit(3), homers: hit(4),
  walks: batter -> force(batter, 0),
  fans: batter -> { outs += 1 },
  flies: batter -> {
    outs += 1
    if outs < 3 and not empty(2) and d6 >= 3 { score(bases[2]); bases[2] set null }
  },
  grounds: batter -> {
    outs += 1
    if outs < 3 and not empty(0) and d6 >= 4 { say(bases[0], "is forced out"); bases[0] set null; outs += 1 }
    if outs < 3 { advance(1) }
  },
}

try_steal gets {
  local runner set bases[0]
  if empty(0) or not empty(1) or "steals" not in runner or d6 < 5 { return null }
  bases[0] set null
  if chance(runner.steals) { bases[1] set runner; say(runner, "steals second") }
  else { outs += 1; say(runner, "is caught stealing") }
}

/* A pitcher tires after eighteen batters, and then gives up more walks and singles. */
at_bat gets {
  local batter set clubs[side].lineup[clubs[side].up]
  local odds set batter.odds
  local tired set max(0, clubs[1 - side].faced - 18)
  odds.walks += tired
  odds.singles += tired
  clubs[side].up set (clubs[side].up + 1) % 9
  clubs[1 - side].faced += 1
  local play set choose(odds)
  say(batter, play)
  PLAYS[play](batter)
}

home_has_won gets inning >= 9 and side = 1 and clubs[1].runs > clubs[0].runs
half_inning(batting) gets {
  side set batting
  bases set [null, null, null]
  outs set 0
  while outs < 3 and not home_has_won {
    try_steal
    if outs < 3 { at_bat }
  }
}
game gets {
  str set ""
  clubs set CLUBS
  inning set 0
  while inning < 9 or clubs[0].runs = clubs[1].runs {
    inning += 1
    half_inning(0)
    half_inning(1)
  }
}

fantasy_points gets {
  local points set {}
  for line in commentary {
    local [who, what] set take(split(split(line, ": ")[1], " "), 2)
    points[who] set get(points, who, 0) + get(POINTS, what, 0)
  }
  points
}

result gets {
  game
  max(values(fantasy_points))
}
