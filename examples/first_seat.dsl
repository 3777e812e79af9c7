/ Is the first seat in dreidel favoured, and does the ante change that? /

n set 4       / players /
ante set 1    / what each pays into an empty pot, and what shin costs /
stake set 10  / coins that each starts with; a player may go into debt /
turns set 10

/ One game, worth what each seat has won or lost /
game gets {
  coins set n # stake
  pot set 0
  for turn in 1..turns {
    for seat in 0..n-1 {
      if pot = 0 { coins -= ante; pot set n * ante }
      face set choose(["nun", "gimel", "hei", "shin"])
      won set if[face = "gimel", pot, face = "hei", ceil(pot / 2), face = "shin", -ante, 0]
      coins[seat] += won
      pot -= won
    }
  }
  coins - stake
}

/ The mean gain of each seat. What is left in the pot is lost to all /
simulate(200_000, game) |> mean |> round

/ The first seat's lead over the last, with 95% bounds, under each ante /
lead gets { gains set game; first(gains) - last(gains) }
sweep({ante: 1..4}, summary(simulate(200_000, lead))) |> round |> table
