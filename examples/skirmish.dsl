/ Balance a card game: a round robin, the lead by turn, a card that wins too often, and the strangest game /
/ It reads skirmish.csv from the working directory: `gelt examples skirmish --into .` writes the files /

use "skirmish_rules.dsl"
cards set load("skirmish.csv")

/ Does one strategy beat all the others? /
matches set sweep({mine: keys(strategies), theirs: keys(strategies)}, summary(simulate(500, beats(mine, theirs))))
plot(matches, {title: "Who beats whom", kind: "heat", format: "0%"})
save(matches, "skirmish-matches.svg", {title: "Who beats whom", kind: "heat", format: "0%"})

/ Does the first seat run away with the game? /
games set simulate(2000, play("casual", "casual"))
lead set by_turn(games.leads, last)
plot(lead, {x: "round", y: "lead in health"})
save(lead, "skirmish-lead.svg", {title: "The first seat's lead", x: "round", y: "lead in health"})

/ Which card wins too often? /
wins set sweep({card: cards.name}, summary(filter(games, game -> card in game.army).won))
plot(wins, {y: "games won", format: "0%"})

/ The greatest comeback, turn by turn. Trials count from 1 /
replay(1 + argmin(games, game -> game.won * min(game.leads)))

/ Would some gold make up for going second? /
fair set sweep({head_start: 0..2}, summary(simulate(500, play("casual", "casual").won)))
plot(fair, {kind: "bars", y: "first seat wins", format: "0%"})
