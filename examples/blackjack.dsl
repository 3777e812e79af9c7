/ Blackjack from one shuffled deck, with no splitting or doubling: when should the player stand? /

/ Suits do not matter, so the deck is a count of each value. An ace is 1, and a picture is 10 /
cards set merge(dict(1..9, 4), {10: 16})
stands_on set 15

next_card gets { local card set first(deck); deck set drop(deck, 1); card }

/ One ace counts as 11 if that does not bust the hand /
total(hand) gets if[1 in hand and sum(hand) <= 11, sum(hand) + 10, sum(hand)]
is_blackjack(hand) gets len(hand) = 2 and total(hand) = 21

draw_to(hand, enough) gets {
  while total(hand) < enough { hand set append(hand, next_card) }
  hand
}

/ One hand, worth the player's winnings on a stake of 1 /
winnings gets {
  deck set shuffle(cards)
  player set 2 # next_card
  dealer set 2 # next_card
  if is_blackjack(player) { return if[is_blackjack(dealer), 0, 1.5] }
  if is_blackjack(dealer) { return -1 }
  player set draw_to(player, stands_on)
  if total(player) > 21 { return -1 }
  dealer set draw_to(dealer, 17)
  if total(dealer) > 21 { 1 } else { sign(total(player) - total(dealer)) }
}

play gets {
  local won set winnings
  "Player \(player), dealer \(dealer), winnings \(won)\n"
}

play; play; play

/ How often does a dealer who shows a 6 go bust? /
exact({ deck set shuffle(without(cards, [6])); total(draw_to([6], 17)) > 21 })[true] |> percent

/ The mean winnings for each rule, with a 95% interval /
interval(s) gets round({mean: s.mean, low: s.low, high: s.high}, 3)
sweep({stands_on: 12..18}, interval(summary(simulate(10000, winnings)))) |> table
