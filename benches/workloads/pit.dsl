/ Rounds of Pit in the built-in module /
size set 1000
print(mean(size # pit.round().ticks))
