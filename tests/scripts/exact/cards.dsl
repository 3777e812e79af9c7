/ A Magic opening hand /
library set concat(24 # "land", 4 # "key", 32 # "other")
keepable(hand) gets count(hand, "land") in 2..4
fractions(keepable(sample(library, 7)))[true]  /* → 125902/162545 */
fractions("key" in take(shuffle(library), 7))[true]  /* → 38962/97527 */
fractions({ hand set sample({land: 24, key: 4, other: 32}, 7); keepable(hand) and "key" in hand })[true]  /* → 14759422/48275865 */

/ The blackjack dealer, showing a 6 /
one_deck set flatten(4 # [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10])
value(hand) gets if[1 in hand and sum(hand) <= 11, sum(hand) + 10, sum(hand)]
dealer gets {
  deck set shuffle(without(one_deck, [6]))
  hand set [6]
  while value(hand) < 17 {
    hand set append(hand, first(deck))
    deck set drop(deck, 1)
  }
  value(hand)
}
exact(dealer > 21)[true]  /* → 0.420823033989 */
round(fractions(dealer > 21)[true] * 1e12, 0)  /* → 420823033989 */
by_index gets {
  deck set shuffle(without(one_deck, [6]))
  drawn set 0
  while value(append(take(deck, drawn), 6)) < 17 { drawn += 1 }
  value(append(take(deck, drawn), 6))
}
exact(by_index > 21)[true]  /* → 0.420823033989 */
draw(cards) gets [first(cards), drop(cards, 1)]
by_function gets {
  deck set shuffle(without(one_deck, [6]))
  hand set [6]
  while value(hand) < 17 {
    [card, deck] set draw(deck)
    hand set append(hand, card)
  }
  value(hand)
}
exact(by_function > 21)[true]  /* → 0.420823033989 */

/ A deck is drawn only as far as the code looks /
fractions({ deck set shuffle(1..52); [len(drop(deck, 40)), deck[30] < last(deck)] })  /* → {[12,false]:1/2,[12,true]:1/2} */
fractions({ [hand, rest] set cut(shuffle(1..52), 2); first(rest) > max(hand) })[true]  /* → 1/3 */
fractions({ deck set shuffle(1..52); first(deck) = deck[0] and deck[0] != deck[1] })  /* → {true:1} */
mean(fractions({ seen set 0; for card in shuffle({ace: 4, other: 48}) { seen += 1; if card = "ace" { break } }; seen }))  /* → 53/5 */

/ A hand that was taken without its order is still the top of its deck /
fractions({ deck set shuffle(1..5); hand set take(deck, 2); total set sum(hand); total - deck[0] - deck[1] })  /* → {0:1} */
fractions({ a set shuffle(1..4); b set a; a[0] = b[0] and last(a) = last(b) })  /* → {true:1} */

/ Cards that the game cannot tell apart are one kind /
mean(fractions(sum(map(sample(0..51, 13), card -> max(card % 13 - 8, 0)))))  /* → 10 */
fractions({ [north, south] set deal({ace: 4, other: 48}, 2, 13); count(north, "ace") + count(south, "ace") })[4]  /* → 46/833 */
fractions(any(shuffle(1..6) = (1..6)))[false]  /* → 53/144 */
mean(fractions({ n set 0; for card in shuffle(1..52) { n += 1; if card <= 4 { break } }; n }))  /* → 53/5 */
pack set flatten(map(1..13, rank -> map(1..4, suit -> {rank: rank, suit: suit})))
mean(fractions({ deck set shuffle(pack); for n in 1..52 { card set deck[n - 1]; if card.suit = 1 { return n } } }))  /* → 53/14 */
