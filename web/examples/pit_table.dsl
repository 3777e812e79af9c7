/ A table of Pit to set up, step and run, with every hand on show /
players set 5
target set 500

use pit
setup({players: players, target: target})
