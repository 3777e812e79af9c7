/ Play Pig against a computer that never makes a mistake /

/ Roll as long as you dare. Hold, and the turn's points are banked; roll a 1, and they are lost. /
/ The usual goal is 100, which takes some seconds to solve /
goal set 50
names set ["You", "The computer"]

pig gets {
  scores set [0, 0]
  seat set 0
  while true {
    local points set 0
    while true {
      local view set {mine: scores[seat], theirs: scores[1 - seat], points: points}
      if decide(["roll", "hold"], view, seat) = "hold" { break }
      local roll set d6
      print(names[seat], "rolled", roll)
      if roll = 1 { points set 0; break }
      points += roll
      if scores[seat] + points >= goal { return [seat = 0, seat = 1] }
    }
    scores[seat] += points
    print(names[seat], "banked", points)
    seat set 1 - seat
  }
}

/ Gives the computer's seat the best strategy, and leaves yours open /
play gets {
  local plan set best(pig)
  follow(plan.strategy, 1)
  print("If you play perfectly too, you win", percent(plan.value[0]), "of the time")
  print(names[argmax(pig)], "won")
}

play
