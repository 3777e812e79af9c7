/ The rules of Skirmish, a card game for two, and four ways to play it /

/ Whoever uses the rules sets the cards: rows with a name, a cost, damage as dice, and armour /
cards set []
health set 40
income set 3
head_start set 0  // the gold that the second seat starts with

/ A strategy picks one of the cards that are on offer and affordable, or null to save /
strategies set {
  casual: offer -> choose(offer),
  cheap: offer -> min(offer, card -> card.cost),
  turtle: offer -> max(offer, card -> card.armour),
  saver: offer -> find(offer, card -> card.cost >= 4)
}

/ On a turn you are paid, may buy one of three cards, and attack with your whole army /
take_turn(seat, strategy) gets {
  gold[seat] += income
  local offer set filter(sample(cards, 3), card -> card.cost <= gold[seat])
  local bought set if[len(offer) > 0, strategies[strategy](offer), null]
  if bought != null {
    gold[seat] -= bought.cost
    armies[seat] set append(armies[seat], bought)
  }
  local attack set sum(armies[seat], card -> roll(card.damage))
  local hit set max(attack - sum(armies[1 - seat], card -> card.armour), 0)
  hp[1 - seat] -= hit
  print("Seat \(seat) buys \(if[bought = null, "nothing", bought.name]), hits for \(hit): \(hp)")
}

/ The result is told from seat 0, which goes first. After 30 rounds, the healthier player wins /
play(opener, replier) gets {
  hp set [health, health]
  gold set [0, head_start]
  armies set [[], []]
  local leads set []
  while min(hp) > 0 and len(leads) < 30 {
    take_turn(0, opener)
    if hp[1] > 0 { take_turn(1, replier) }
    leads set append(leads, hp[0] - hp[1])
  }
  {won: hp[0] > hp[1], leads: leads, army: map(armies[0], card -> card.name)}
}

/ Whether `mine` beats `theirs`, when a coin decides who goes first /
beats(mine, theirs) gets if[chance(0.5), play(mine, theirs).won, not play(theirs, mine).won]
