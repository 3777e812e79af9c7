/ The characters of log for each turn. It runs after a script that plays N turns of dreidel /
print(len(str) / N)
