/ The first seat's mean holding. It runs after a script that plays dreidel for four, with its log /
print(mean(simulate(size, { play; players[0] })))
