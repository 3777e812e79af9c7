/ A game of dreidel for two, with a line of log for every spin /

/ Any of these can be changed from the command line, as in --pin n=4 /
n set 2       / players /
ante set 1    / what each pays into an empty pot, and what shtel ayn costs /
stake set 10  / coins that each starts with; a player may go into debt /
N set 100     / turns, in each of which every player spins once /

faces set ["halb", "ganz", "shtel ayn", "nisht"]

/ What a face takes from the pot: half of it rounded up, all of it, a payment, or nothing /
winnings(face) gets if[face = 1, floor((pot + 1) / 2), face = 2, pot, face = 3, -ante, 0]

/ No coin is ever made or lost /
zerosum gets pot + sum(players) = n * stake

spin(turn, seat) gets {
  local was_empty set pot = 0
  if was_empty { players -= ante; pot set n * ante }

  local face set d4
  local coins set winnings(face)
  players[seat] += coins
  pot -= coins

  str set str + "Turn=" + turn + ", round=" + seat + ", ante=" + was_empty +
    ", result=" + faces[face - 1] + ", players=" + players + ", pot=" + pot +
    ", zerosum=" + zerosum + "\n"
}

/ A statement that is worth the log shows it, and empties it for the next game /
play gets {
  players set n # stake
  pot set 0
  for turn in 1..N {
    for seat in 0..n-1 { spin(turn, seat) }
  }
  str
}

play
