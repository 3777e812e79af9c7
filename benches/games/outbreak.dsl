/* A Pandemic-like game, in which three players together treat three diseases and collect cards to cure them.
   They lose at the eighth outbreak, or when the cards run out.
   `result` is their score: 10 for each cure, 1 for each turn that they last, and -2 for each outbreak. */

REGIONS set {
  blue:   ["Chicago", "Montreal", "New York", "London", "Madrid", "Paris", "Essen", "Milan"],
  yellow: ["Mexico City", "Miami", "Bogota", "Lima", "Sao Paulo", "Lagos", "Kinshasa", "Khartoum"],
  black:  ["Algiers", "Cairo", "Istanbul", "Moscow", "Baghdad", "Riyadh", "Tehran", "Karachi"],
}
ROUTES set [
  "Chicago-Montreal-New York-London-Essen-Milan-Istanbul-Moscow-Tehran-Karachi-Riyadh-Cairo",
  "Chicago-Mexico City-Miami-Bogota-Lima-Mexico City", "Miami-New York-Madrid-London-Paris-Essen",
  "Bogota-Sao Paulo-Lagos-Kinshasa-Khartoum-Cairo-Algiers-Madrid-Sao Paulo", "Lagos-Khartoum",
  "Milan-Paris-Algiers-Istanbul-Baghdad-Tehran", "Cairo-Baghdad-Karachi",
]
CITIES set {}
for colour in keys(REGIONS) {
  for name in REGIONS[colour] { CITIES[name] set {colour: colour, links: []} }
}
for route in ROUTES {
  local stops set split(route, "-")
  for i in 1..len(stops) - 1 {
    CITIES[stops[i]].links set append(CITIES[stops[i]].links, stops[i - 1])
    CITIES[stops[i - 1]].links set append(CITIES[stops[i - 1]].links, stops[i])
  }
}
RATES set [2, 2, 3, 3, 4]
TEAM set [{role: "medic", treats: 3}, {role: "scientist", needs: 3}, {role: "generalist", actions: 5}]

total(city) gets sum(values(cubes[city]))

/* A fourth cube is an outbreak instead, which spreads to each neighbour. No city breaks out twice in one chain. */
infect(city, colour, n) gets {
  if city in chain { return null }
  local wanted set cubes[city][colour] + n
  cubes[city][colour] set min(3, wanted)
  if wanted > 3 { break_out(city, colour) }
}
break_out(city, colour) gets {
  outbreaks += 1
  chain set append(chain, city)
  for neighbour in CITIES[city].links { infect(neighbour, colour, 1) }
}
strike(city, n) gets {
  chain set []
  infect(city, CITIES[city].colour, n)
  struck set append(struck, city)
}
strike_next(n) gets {
  if len(threats) = 0 { threats set shuffle(struck); struck set [] }
  local city set first(threats)
  threats set drop(threats, 1)
  strike(city, n)
}
epidemic gets {
  epidemics += 1
  if len(threats) > 0 {
    local city set last(threats)
    threats set drop(threats, -1)
    strike(city, 3)
  }
  threats set concat(shuffle(struck), threats)
  struck set []
}

/* The first step towards the nearest other city with two cubes or more, or null if there is none. */
way_to_trouble(start) gets {
  local first_step set {(start): null}
  local queue set [start]
  while len(queue) > 0 {
    local city set first(queue)
    queue set drop(queue, 1)
    for next in CITIES[city].links {
      if next in first_step { continue }
      first_step[next] set if[city = start, next, first_step[city]]
      if total(next) >= 2 { return first_step[next] }
      queue set append(queue, next)
    }
  }
  null
}

act(p) gets {
  for colour in keys(REGIONS) {
    local cards set filter(p.hand, city -> CITIES[city].colour = colour)
    if not cured[colour] and len(cards) >= get(p, "needs", 4) {
      cured[colour] set true
      p.hand set without(p.hand, cards)
      return p
    }
  }
  local step set if total(p.city) < 2 { way_to_trouble(p.city) }
  if step != null {
    p.city set step
  } else {
    local worst set argmax(cubes[p.city])
    cubes[p.city][worst] set max(0, cubes[p.city][worst] - if[cured[worst], 3, get(p, "treats", 1)])
  }
  p
}

game gets {
  cubes set map(CITIES, c -> map(REGIONS, r -> 0))
  cured set map(REGIONS, r -> false)
  [outbreaks, epidemics, turns] set [0, 0, 0]
  threats set shuffle(keys(CITIES))
  struck set []
  for n in [3, 3, 2, 2, 1, 1] { strike_next(n) }
  team set map(TEAM, p -> merge(p, {city: "Paris", hand: []}))
  local deck set shuffle(concat(keys(CITIES), keys(CITIES), 4 # "Epidemic"))
  while outbreaks < 8 and len(deck) > 0 and not all(values(cured)) {
    local seat set turns % len(team)
    for action in 1..get(team[seat], "actions", 4) { team[seat] set act(team[seat]) }
    for card in take(deck, 2) {
      if card = "Epidemic" { epidemic } else { team[seat].hand set take(append(team[seat].hand, card), -7) }
    }
    deck set drop(deck, 2)
    for i in 1..RATES[epidemics] { strike_next(1) }
    turns += 1
  }
  {cures: count(values(cured)), turns: turns, outbreaks: outbreaks}
}

result gets {
  local end set game
  10 * end.cures + end.turns - 2 * end.outbreaks
}
