/ A Pit strategy of one's own, measured against the built-in ones /

/ A strategy is given what its player can see, and answers with the cards to offer /
bargain(view) gets {
  if view.hand.bear > 0 { return ["bear"] }

  / Collect the commonest commodity; `prices` has a key for each one in play /
  local held set filter(keys(view.prices), card -> view.hand[card] > 0)
  local keeper set max(held, card -> [view.hand[card], view.prices[card]])
  local spares set without(held, [keeper])

  / Mostly sell the cheapest spare, in pairs. A strategy that never varies can deadlock /
  if chance(0.2) { return [choose(spares)] }
  local cheapest set min(spares, card -> view.prices[card])
  min(2, view.hand[cheapest]) # cheapest
}

/ The share of games that seat 0 wins against four random players. An even share is 0.2 /
games set 200
wins(strategy) gets mean(simulate(games, pit.game({strategies: {0: strategy}}).winner = 0))

wins("random")
wins("careful")
wins(bargain)
wins("smart")
