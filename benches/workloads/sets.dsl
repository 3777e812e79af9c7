/ The mean size of the largest matching set in `size` d10 /
print(mean(exact(max(values(tally(size # d10))))))
