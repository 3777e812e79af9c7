/* Leduc poker. Two players ante 1 and get one card each from two jacks, two queens and two kings.
   They bet, one card is turned up, and they bet again. A raise is 2 in the first round and 4 in the
   second, with at most two in each. A pair with the table wins, or else the higher card. */
RANKS set {J: 1, Q: 2, K: 3}

/* The seat that folded, or null if the stakes were matched. */
betting(raise) gets {
  local raises set 0
  for turn in 0..3 {
    local seat set turn % 2
    local options set if[raises = 0, ["check", "raise"], raises = 1, ["fold", "call", "raise"], ["fold", "call"]]
    local move set decide(options, {card: cards[seat], board: board, history: history}, seat)
    history set append(history, move)
    if move = "fold" { return seat }
    stakes[seat] set max(stakes)
    if move = "raise" {
      stakes[seat] += raise
      raises += 1
    } else if turn > 0 {
      return null
    }
  }
}

strength(card) gets RANKS[card] + if[card = board, 10, 0]

/* What the first player wins. */
hand gets {
  [cards, deck] set cut(shuffle({J: 2, Q: 2, K: 2}), 2)
  board set null
  history set []
  stakes set [1, 1]
  local folded set betting(2)
  if folded = null {
    board set first(deck)
    folded set betting(4)
  }
  if[folded = 0, -stakes[0], folded = 1, stakes[1], stakes[0] * sign(strength(cards[0]) - strength(cards[1]))]
}

result gets hand * [1, -1]
