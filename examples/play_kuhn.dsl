/ Play Kuhn poker, a bluffing game of three cards, against a computer that cannot be read /

/ Each player puts in 1 and gets a jack, queen or king. You check or bet 1, and after a check so /
/ does the computer. A bet is called or folded to. The higher card wins /
ranks set {jack: 1, queen: 2, king: 3}
names set ["You", "The computer"]
hands set 5

/ A player knows their own card and the betting, and never the other card /
act(seat, options) gets {
  local move set decide(options, {card: cards[seat], betting: betting}, seat)
  betting set trim(betting + " " + move)
  print(names[seat] + ":", move)
  move
}

showdown(stake) gets {
  print("The computer shows the", cards[1])
  stake * sign(ranks[cards[0]] - ranks[cards[1]])
}

/ What you win /
hand gets {
  cards set sample(keys(ranks), 2)
  betting set ""
  if act(0, ["check", "bet"]) = "bet" {
    if[act(1, ["fold", "call"]) = "call", showdown(2), 1]
  } else if act(1, ["check", "bet"]) = "bet" {
    if[act(0, ["fold", "call"]) = "call", showdown(2), -1]
  } else {
    showdown(1)
  }
}

play gets {
  local plan set best(hand * [1, -1])
  follow(plan.strategy, 1)
  local purse set 0
  for i in 1..hands {
    purse += hand
    print("Your purse is now", purse)
  }
  print("At best you can expect", round(plan.value[0], 3), "a hand. This is how the computer played:")
  table(filter(plan.strategy, row -> row.player = 1))
}

play
