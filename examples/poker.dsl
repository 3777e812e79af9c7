/ The exact odds of every hand in five-card poker /
deck set flatten(map(2..14, rank -> map(["♠", "♥", "♦", "♣"], suit -> {rank: rank, suit: suit})))
category(hand) gets {
  ranks set sort(hand.rank)
  is_flush set len(unique(hand.suit)) = 1
  groups set reverse(sort(values(tally(ranks))))
  is_straight set len(groups) = 5 and (ranks[4] - ranks[0] = 4 or same(ranks, [2, 3, 4, 5, 14]))
  if[is_straight and is_flush, "straight flush",
    groups[0] = 4, "four of a kind",
    same(groups, [3, 2]), "full house",
    is_flush, "flush",
    is_straight, "straight",
    groups[0] = 3, "three of a kind",
    same(groups, [2, 2, 1]), "two pair",
    groups[0] = 2, "pair",
    "nothing"]
}

/ The order of a hand is never used, so this goes through 2,598,960 hands and not 311 million /
hands(cards) gets map(fractions(category(sample(cards, 5))), p -> p * combinations(len(cards), 5))

/ A short deck is quick. For the full one, print(hands(deck)) takes some seconds /
table(hands(filter(deck, card -> card.rank >= 9)))
