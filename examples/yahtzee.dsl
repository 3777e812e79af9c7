/ Yahtzee for one, without the extra Yahtzee bonus: keep the largest group, and fill the best box /

upper_boxes set ["ones", "twos", "threes", "fours", "fives", "sixes"]

/ Keeps the commonest face, the highest on a tie, and rolls the other dice again /
reroll(dice) gets {
  local kept set dice[dice = last(modes(dice))]
  sort(concat(kept, (5 - len(kept)) # d6))
}

turn gets sort(5 # d6) |> reroll |> reroll

has_run(dice, length) gets any(1..(7 - length), low -> all((low..(low + length - 1)) in dice))

/ What the dice would score in each box /
scores(dice) gets {
  local groups set sort(values(tally(dice)))
  merge(dict(upper_boxes, map(1..6, face -> face * count(dice, face))), {
    "three of a kind": if[last(groups) >= 3, sum(dice), 0],
    "four of a kind": if[last(groups) >= 4, sum(dice), 0],
    "full house": if[same(groups, [2, 3]), 25, 0],
    "small straight": if[has_run(dice, 4), 30, 0],
    "large straight": if[has_run(dice, 5), 40, 0],
    "yahtzee": if[same(groups, [5]), 50, 0],
    "chance": sum(dice)
  })
}

/ Thirteen turns, worth the total score /
game gets {
  local card set {}
  while len(card) < 13 {
    local dice set turn
    local open set scores(dice)
    for box in card { open set remove_at(open, box) }
    local box set argmax(open)
    card[box] set open[box]
    str += "\(join(dice, " "))  \(pad(box, -16))\(pad(card[box], 2))\n"
  }
  local upper_total set sum(upper_boxes, box -> card[box])
  sum(card) + if[upper_total >= 63, 35, 0]
}

play gets { local total set game; str += "Total \(total)\n" }

play

/ The chance of a Yahtzee in one turn, and the scores that this way of playing earns /
fractions(len(unique(turn)) = 1)[true]
simulate(500, game) |> summary |> round(0)
