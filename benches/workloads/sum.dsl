/ The mean total of `size` dice, exactly /
print(mean(exact(sum(size # d6))))
