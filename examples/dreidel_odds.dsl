/ The odds of dreidel: the game of dreidel.dsl, unchanged, simulated and solved /

use "dreidel.dsl"

/ A short evening of five turns, and how many of ten coins the first player keeps /
N set 5
first_seat gets { play; players[0] }

simulate(20000, first_seat) |> summary |> round
exact(first_seat) |> mean

/ The same question, for two to five players /
sweep({n: 2..5}, simulate(5000, first_seat) |> mean |> round(1)) |> table
