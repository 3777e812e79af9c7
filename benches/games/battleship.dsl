/* Battleship for two, on boards of ten by ten. Both finish off a ship that they have hit. To find one,
   the first fires at the black squares of a chequerboard, and the second where there is most open water.
   `result` is the winner's unhit ship squares: positive if the first player wins, and negative if not. */

SIZE set 10
FLEET set {carrier: 5, battleship: 4, cruiser: 3, submarine: 3, destroyer: 2}
DIRECTIONS set [[0, 1], [1, 0], [0, -1], [-1, 0]]

blank gets SIZE # SIZE # null
inside(p) gets all(p >= 0 and p < SIZE)
at(grid, p) gets grid[p[0]][p[1]]
square_name(p) gets "ABCDEFGHIJ"[p[0]] + (p[1] + 1)
say(line) gets str set str + line + "\n"

/* A sea holds a ship's name or null in each square. */
place_fleet gets {
  local sea set blank
  for ship in keys(FLEET) {
    while true {
      local bow set [d(SIZE) - 1, d(SIZE) - 1]
      local heading set choose([[0, 1], [1, 0]])
      local squares set map(0..FLEET[ship] - 1, i -> bow + i * heading)
      if inside(last(squares)) and all(map(squares, p -> at(sea, p) = null)) {
        for p in squares { sea[p[0]][p[1]] set ship }
        break
      }
    }
  }
  sea
}

/* A chart holds "hit", "miss" or null in each square. */
untried(chart, p) gets inside(p) and at(chart, p) = null
open_squares(chart) gets {
  local found set []
  for row in 0..SIZE - 1 {
    for column in 0..SIZE - 1 {
      if chart[row][column] = null { found set append(found, [row, column]) }
    }
  }
  found
}
run(chart, p, step) gets if untried(chart, p + step) { 1 + run(chart, p + step, step) } else { 0 }
room(chart, p) gets sum(map(DIRECTIONS, step -> min(3, run(chart, p, step))))

chequers(chart) gets {
  local squares set open_squares(chart)
  local black set filter(squares, p -> sum(p) % 2 = 0)
  choose(if[len(black) > 0, black, squares])
}
open_water(chart) gets {
  local squares set open_squares(chart)
  local ideas set 4 # choose(squares)
  ideas[argmax(map(ideas, p -> room(chart, p)))]
}

/* A square beside a hit on a ship that is still afloat, in line with two hits if possible. Null if there is none. */
follow_up(player) gets {
  local beside set []
  local in_line set []
  for wound in player.wounds {
    for step in DIRECTIONS {
      local p set wound.square + step
      if not untried(player.chart, p) { continue }
      beside set append(beside, p)
      local behind set wound.square - step
      if inside(behind) and at(player.chart, behind) = "hit" { in_line set append(in_line, p) }
    }
  }
  if[len(in_line) > 0, choose(in_line), len(beside) > 0, choose(beside), null]
}

fire(seat) gets {
  local me set players[seat]
  local target set follow_up(me)
  if same(target, null) { target set me.search(me.chart) }
  local [row, column] set target
  local ship set players[1 - seat].sea[row][column]
  me.chart[row][column] set if[ship = null, "miss", "hit"]
  say(me.name + " fires at " + square_name(target) + ": " + me.chart[row][column])
  if ship != null {
    me.wounds set append(me.wounds, {ship: ship, square: target})
    players[1 - seat].afloat[ship] -= 1
    if players[1 - seat].afloat[ship] = 0 {
      me.wounds set filter(me.wounds, w -> w.ship != ship)
      say(me.name + " sinks the " + ship)
    }
  }
  players[seat] set me
}

admiral(name, search) gets {name: name, search: search, sea: place_fleet, afloat: FLEET, chart: blank, wounds: []}
strength(seat) gets sum(values(players[seat].afloat))

game(a, b) gets {
  players set [admiral("Red", a), admiral("Blue", b)]
  local seat set 0
  while strength(seat) > 0 {
    fire(seat)
    seat set 1 - seat
  }
  strength(0) - strength(1)
}

result gets game(chequers, open_water)
