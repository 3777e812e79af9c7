/* Crazy Eights for four, with cards as text such as "10♥". An eight is wild, a two makes the next player
   draw two, a queen skips them and an ace turns the play round. The cards left in a hand count against it.
   `result` is the first seat's penalty after four deals. */

SUITS set ["♠", "♥", "♦", "♣"]
RANKS set split("A 2 3 4 5 6 7 8 9 10 J Q K", " ")
PACK set flatten(map(SUITS, s -> map(RANKS, r -> r + s)))

rank(card) gets drop(card, -1)
suit(card) gets last(card)
penalty(card) gets {
  local r set rank(card)
  if[r = "8", 50, r = "A", 1, r in ["J", "Q", "K"], 10, number(r)]
}
fits(card) gets rank(card) = "8" or suit(card) = called or rank(card) = rank(last(pile))
suit_length(hand, s) gets count(hand, c -> suit(c) = s)

/* Eights are kept back while anything else will do. */
tame(cards) gets {
  local others set filter(cards, c -> rank(c) != "8")
  if len(others) > 0 { others } else { cards }
}
best_by(cards, merit) gets cards[argmax(map(cards, merit))]

// Strategies: (cards that fit, whole hand) -> card
STRATEGIES set {
  careless: (cards, hand) -> choose(cards),
  dumper:   (cards, hand) -> best_by(cards, penalty),
  planner:  (cards, hand) -> best_by(tame(cards), c -> suit_length(hand, suit(c))),
  spoiler:  (cards, hand) -> {
    local nasty set filter(cards, c -> rank(c) in ["2", "Q"])
    if len(nasty) > 0 and len(hands[next_seat]) <= 3 { first(nasty) } else { best_by(tame(cards), penalty) }
  },
}

next_seat gets (seat + direction) % len(hands)

/* The card drawn, or null if there is none to draw. */
draw(who) gets {
  if len(stock) = 0 {
    stock set shuffle(drop(pile, -1))
    pile set take(pile, -1)
  }
  if len(stock) = 0 { return null }
  local card set first(stock)
  stock set drop(stock, 1)
  hands[who] set append(hands[who], card)
  card
}

EFFECTS set {
  "8": card -> { called set best_by(SUITS, s -> suit_length(hands[seat], s)) },
  "2": card -> { seat set next_seat; draw(seat); draw(seat) },
  "Q": card -> { seat set next_seat },
  "A": card -> { direction set -direction },
}

play(card) gets {
  hands[seat] set without(hands[seat], card)
  pile set append(pile, card)
  called set suit(card)
  if rank(card) in EFFECTS { EFFECTS[rank(card)](card) }
}

/* A player who cannot go draws up to three cards, and plays the first that fits. */
take_turn(style) gets {
  local cards set filter(hands[seat], fits)
  if len(cards) > 0 { return play(STRATEGIES[style](cards, hands[seat])) }
  for try in 1..3 {
    local card set draw(seat)
    if card = null { break }
    if fits(card) { return play(card) }
  }
}

one_deal(styles, leader) gets {
  stock set shuffle(PACK)
  hands set []
  for style in styles {
    hands set append(hands, take(stock, 7))
    stock set drop(stock, 7)
  }
  [pile, stock] set cut(stock, 1)
  called set suit(last(pile))
  seat set leader
  direction set 1
  for turn in 1..200 {
    take_turn(styles[seat])
    if any(map(hands, len) = 0) { break }
    seat set next_seat
  }
  map(hands, hand -> sum(map(hand, penalty)))
}

match(styles) gets sum(map(0..len(styles) - 1, leader -> one_deal(styles, leader)))

result gets match(["planner", "careless", "dumper", "spoiler"])[0]
