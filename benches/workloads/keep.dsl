/ The mean of the better half of `size` ten-sided dice, exactly /
print(mean(exact(sum(highest(size # d10, size / 2)))))
