/ The first seat's mean holding after N turns, exactly. It runs after a script that plays dreidel /
print(mean(exact({ play; players[0] })))
