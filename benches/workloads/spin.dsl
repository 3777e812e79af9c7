/ How often a top shows "halb", in `size` spins /
top gets choose(["nisht", "halb", "gants", "shtel ayn"])
print(freq(size # top)["halb"])
