/ The rules of Pit written wholly in the language: with one seed it plays as pit.game() does /

/ A card is its place in `names`, and a hand is a count of each card /
names set ["wheat", "corn", "oats", "flax", "barley", "bull", "bear"]
prices set [100, 75, 60, 50, 85]
[bull, bear] set [5, 6]
seats set 0..4
target set 500

/ Nine cards each, and the two left over go to different players /
deal_hands gets {
  local deck set shuffle(concat(flatten(map(0..4, card -> 9 # card)), [bull, bear]))
  local owners set concat(flatten(map(seats, seat -> 9 # seat)), sample(seats, 2))
  hands set 5 # 7 # 0
  for i in 0..46 { hands[owners[i]][deck[i]] += 1 }
}

commodities(hand) gets take(hand, 5)

/ Nine of a kind, or eight and the bull /
has_corner(hand) gets max(commodities(hand)) + hand[bull] >= 9

/ Keep one of the commonest commodities, and offer some of any other kind but the bull /
offer(hand) gets {
  local counts set commodities(hand)
  local keeper set choose(where(counts = max(counts)))
  local card set choose(filter(where(hand > 0), c -> c != keeper and c != bull))
  [card, d(hand[card])]
}

hand_over(from, to, card, size) gets {
  hands[from][card] -= size
  hands[to][card] += size
}

/ Anyone whose offer is as large as another's may speak first, and picks one of those /
make_trade gets {
  local [cards, sizes] set transpose(map(hands, offer))
  local matched set filter(seats, seat -> count(sizes, sizes[seat]) > 1)
  if len(matched) = 0 { return false }
  local a set choose(matched)
  local b set choose(without(where(sizes = sizes[a]), [a]))
  hand_over(a, b, cards[a], sizes[a])
  hand_over(b, a, cards[b], sizes[b])
  true
}

corner(seat) gets {
  local hand set hands[seat]
  local card set argmax(hand)
  local kind set if[hand[card] = 8, "bull", hand[bull], "double", "plain"]
  {seat: seat, commodity: names[card], kind: kind}
}

points(hand) gets {
  if not has_corner(hand) { return -20 * (hand[bull] + hand[bear]) }
  prices[argmax(hand)] * if[max(hand) + hand[bull] = 10, 2, 1]
}

/ The tick that finds a corner trades nothing, and still counts /
play_round gets {
  deal_hands
  local ticks set 1
  local trades set 0
  while not any(map(hands, has_corner)) {
    trades += make_trade
    ticks += 1
  }
  local winners set map(where(map(hands, has_corner)), corner)
  {ticks: ticks, trades: trades, winners: winners, scores: map(hands, points)}
}

play_game gets {
  local scores set 5 # 0
  local rounds set 0
  local ticks set 0
  while max(scores) < target {
    local result set play_round
    scores += result.scores
    rounds += 1
    ticks += result.ticks
  }
  {winner: argmax(scores), score: max(scores), scores: scores, rounds: rounds, ticks: ticks}
}

play_round
play_game
