/ The casino's blackjack card, worked out for one real deck and saved as a picture /

/ The dealer stands on every 17. You may double on your first two cards, but not split. A dealer's /
/ natural takes only your first stake, which comes to the same as checking for one before you play /

/ Suits do not matter, so the deck is a count of each value. An ace is 1, and a picture is 10 /
cards set merge(dict(1..9, 4), {10: 16})
next_card gets { local card set first(deck); deck set drop(deck, 1); card }

is_soft(hand) gets 1 in hand and sum(hand) <= 11
total(hand) gets sum(hand) + 10 * is_soft(hand)

dealer_total(hand) gets {
  while total(hand) < 17 { hand set append(hand, next_card) }
  total(hand)
}

winnings gets {
  deck set shuffle(cards)
  upcard set next_card
  player set 2 # next_card
  natural set total(player) = 21
  stake set 1
  while total(player) < 21 and stake = 1 {
    local moves set if[len(player) = 2, ["hit", "stand", "double"], ["hit", "stand"]]
    local hand set if[is_soft(player), "soft", "hard"]
    local move set decide(moves, {hand: hand, total: total(player), dealer: if[upcard = 1, "A", upcard]})
    if move = "stand" { break }
    player set append(player, next_card)
    if move = "double" { stake set 2 }
  }

  local dealer set [upcard, next_card]
  if total(dealer) = 21 { return natural - 1 }
  if natural { return 1.5 }
  if total(player) > 21 { return -stake }
  local theirs set dealer_total(dealer)
  stake * if[theirs > 21, 1, sign(total(player) - theirs)]
}

/ The card goes by totals, and forgets which cards made them. So `best` warns that it is not proven, /
/ and `gap` is what a player who remembered every total on the way could gain. This takes a while /
plan set best(winnings)
percent({value: plan.value, gap: plan.gap}, 3)

plot(plan.strategy)
save(plan.strategy, "blackjack.svg", "Blackjack from one deck")
