/ Roll `size` d10, roll each 1 or 2 once more, and keep the better half. The mean total /
total gets {
  pool set size # d10
  pool set map(pool, face -> if[face <= 2, d10, face])
  sum(highest(pool, size / 2))
}
print(mean(exact(total)))
