/ Shut the Box: which tiles should you shut, and how much better is that than a rule of thumb? /

/ Tiles 1 to 9 start open. Throw two dice, and shut any open tiles that add up to the throw. /
/ You win by shutting them all, and lose as soon as no tiles fit /

/ Every set of these tiles that adds up to the target /
ways(tiles, target) gets {
  if target = 0 { return [[]] }
  if len(tiles) = 0 or first(tiles) > target { return [] }
  local rest set drop(tiles, 1)
  concat(map(ways(rest, target - first(tiles)), way -> concat(take(tiles, 1), way)), ways(rest, target))
}

wins gets {
  open set 1..9
  while len(open) > 0 {
    local throw set 2d6
    local fits set ways(open, throw)
    if len(fits) = 0 { return false }
    open set without(open, decide(fits, {open: open, throw: throw}))
  }
  true
}

strategy set best(wins).strategy

/ The best first moves, and what the next best would cost /
filter(strategy, row -> len(row.open) = 9) |> table

/ The chance of winning with best play /
follow(strategy)
fractions(wins)[true]

/ And by always shutting the highest tile that you can /
follow((view, fits) -> last(sort(fits, reverse)))
exact(wins)[true] |> percent
