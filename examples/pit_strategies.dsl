/ Which Pit strategy wins? Each plays whole games from seat 0, against four random players /

games set 400
wins gets pit.game({strategies: {0: strategy}}).winner = 0
share gets {
  found set summary(simulate(games, wins))
  {wins: percent(found.mean, 0), low: percent(found.low, 0), high: percent(found.high, 0)}
}

sweep({strategy: ["random", "high_value", "bear_first", "careful", "smart"]}, share) |> table
