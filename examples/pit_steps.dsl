/ A game of Pit, stepped through from the deal to the last bell /

use pit
setup({target: 200})
show

/ A tick has two halves: everyone makes an offer, then two of one size are swapped /
analyze
trade
show

/ `step` does both, and `state` is an ordinary value /
step
state.last_trade
tally(state.hands[0])

/ Finish this round, and then the game /
play_to_end
show
play
