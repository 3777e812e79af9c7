/* A Monopoly-like property game for three, with no trading. Two streets of a colour are enough to build.
   `result` is what the first player is worth after 40 rounds, or when only one player is left. */

street(colour, price, rent) gets {kind: "street", colour: colour, price: price, rent: rent, houses: 0, owner: null}
tax(amount) gets {kind: "tax", amount: amount}
STATION set {kind: "station", price: 200, owner: null}
WORKS set {kind: "works", price: 150, owner: null}
CARD set {kind: "card"}
REST set {kind: "rest"}

BOARD set [
  REST, street("brown", 60, 2), CARD, street("brown", 60, 4), tax(200),
  STATION, street("sky", 100, 6), CARD, street("sky", 100, 6), street("sky", 120, 8),
  REST, street("pink", 140, 10), WORKS, street("pink", 140, 10), street("pink", 160, 12),
  STATION, street("orange", 180, 14), CARD, street("orange", 180, 14), street("orange", 200, 16),
  REST, street("red", 220, 18), CARD, street("red", 220, 18), street("red", 240, 20),
  STATION, street("yellow", 260, 22), street("yellow", 260, 22), WORKS, street("yellow", 280, 24),
  {kind: "police"}, street("green", 300, 26), street("green", 300, 26), CARD, street("green", 320, 28),
  STATION, CARD, street("blue", 350, 35), tax(100), street("blue", 400, 50),
]
CARDS set [
  {text: "Advance to Go", to: 0},
  {text: "Take a trip to the first station", to: 5},
  {text: "Visit the dearest street", to: 39},
  {text: "Go back three squares", back: 3},
  {text: "Go to jail", jail: true},
  {text: "Get out of jail free", pardon: true},
  {text: "The bank pays a dividend", cash: 50},
  {text: "Your loan matures", cash: 150},
  {text: "Doctor's fee", fine: 50},
  {text: "Street repairs", per_house: 40},
  {text: "It is your birthday", from_each: 10},
]
JAIL set 10
HOUSE_PRICE set 100
RENT_FACTOR set [1, 5, 15, 30, 40]

holdings(seat) gets filter(board, s -> get(s, "owner", null) = seat)
houses(seat) gets sum(map(holdings(seat), s -> get(s, "houses", 0)))
worth(seat) gets players[seat].cash + sum(map(holdings(seat), s -> s.price)) + HOUSE_PRICE * houses(seat)
can_spend(seat, price) gets players[seat].cash - price >= players[seat].reserve

/* A payee of null is the bank. Whoever cannot pay is out, and the bank takes back their property. */
pay(seat, amount, payee) gets {
  local paid set min(amount, players[seat].cash)
  players[seat].cash -= paid
  if payee != null { players[payee].cash += paid }
  if paid < amount {
    players[seat].out set true
    for i in 0..39 { if get(board[i], "owner", null) = seat { board[i] set BOARD[i] } }
  }
}
jail(seat) gets players[seat] set merge(players[seat], {at: JAIL, jailed: 3})

RENT set {
  street:  s -> s.rent * RENT_FACTOR[s.houses],
  station: s -> 25 * 2 ^ (count(holdings(s.owner).kind, "station") - 1),
  works:   s -> 2d6 * if[count(holdings(s.owner).kind, "works") = 2, 10, 4],
}
visit(seat, square) gets {
  if square.owner = null {
    if can_spend(seat, square.price) {
      pay(seat, square.price, null)
      board[players[seat].at].owner set seat
    }
  } else if square.owner != seat {
    pay(seat, RENT[square.kind](square), square.owner)
  }
}
draw_card(seat, square) gets {
  local card set first(deck)
  deck set rotate(deck, 1)
  if "to" in card { move_to(seat, card.to) }
  if "back" in card { land(seat, (players[seat].at - card.back) % 40) }
  if "jail" in card { jail(seat) }
  if "pardon" in card { players[seat].pardons += 1 }
  if "cash" in card { players[seat].cash += card.cash }
  if "fine" in card { pay(seat, card.fine, null) }
  if "per_house" in card { pay(seat, card.per_house * houses(seat), null) }
  if "from_each" in card {
    for other in where(not players.out) { if other != seat { pay(other, card.from_each, seat) } }
  }
}
ON_LANDING set {
  street: visit, station: visit, works: visit, card: draw_card,
  tax:    (seat, square) -> pay(seat, square.amount, null),
  police: (seat, square) -> jail(seat),
  rest:   (seat, square) -> null,
}
land(seat, place) gets {
  players[seat].at set place
  ON_LANDING[board[place].kind](seat, board[place])
}
move_to(seat, place) gets {
  if place < players[seat].at { players[seat].cash += 200 }
  land(seat, place)
}

/* One house a turn, on the street with the fewest. */
build(seat) gets {
  if not can_spend(seat, HOUSE_PRICE) { return null }
  local mine set filter(0..39, i -> board[i].kind = "street" and board[i].owner = seat)
  local colours set map(mine, i -> board[i].colour)
  local sites set filter(mine, i -> board[i].houses < 4 and count(colours, board[i].colour) >= 2)
  if len(sites) = 0 { return null }
  pay(seat, HOUSE_PRICE, null)
  board[first(sort(sites, i -> board[i].houses))].houses += 1
}

take_turn(seat) gets {
  for throw in 1..3 {
    local [a, b] set 2 # d6
    if players[seat].jailed > 0 {
      if players[seat].pardons > 0 { players[seat].pardons -= 1 }
      else if a != b { players[seat].jailed -= 1; break }
      players[seat].jailed set 0
    }
    if a = b and throw = 3 { jail(seat); break }
    move_to(seat, (players[seat].at + a + b) % 40)
    if a != b or players[seat].jailed > 0 or players[seat].out { break }
  }
  build(seat)
}

game(reserves) gets {
  board set BOARD
  deck set shuffle(CARDS)
  players set map(reserves, r -> {cash: 1500, reserve: r, at: 0, jailed: 0, pardons: 0, out: false})
  for round in 1..40 {
    for seat in 0..len(players) - 1 { if not players[seat].out { take_turn(seat) } }
    if count(not players.out) = 1 { break }
  }
  map(0..len(players) - 1, worth)
}

result gets game([100, 300, 500])[0]
