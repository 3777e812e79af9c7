"""The simulations that suit NumPy: python3 with_numpy.py WORKLOAD SIZE"""

import sys

import numpy as np

# Trials advance together in batches that fit the cache, in the narrowest type that holds them.
BATCH = 65_536

generator = np.random.default_rng()


def spin(trials: int) -> int:
    return np.bincount(generator.integers(0, 4, trials), minlength=4)[1]


def pool(trials: int) -> int:
    rolls = generator.integers(1, 7, (4, trials), dtype=np.int16)
    return (rolls.sum(axis=0, dtype=np.int16) - rolls.min(axis=0)).sum()


def game(trials: int) -> int:
    ante = np.int16(3)
    coins, pot = np.full((4, trials), 10, np.int16), np.zeros(trials, np.int16)
    for _ in range(100):
        for seat, face in enumerate(generator.integers(0, 4, (4, trials), dtype=np.int8)):
            paid = ante * (pot == 0)
            coins -= paid
            pot += 4 * paid
            gain = ((pot + 1) >> 1) * (face == 0) + pot * (face == 1) - ante * (face == 2)
            coins[seat] += gain
            pot -= gain
    return coins[0].sum()


if __name__ == "__main__":
    total_of, size = {"spin": spin, "pool": pool, "game": game}[sys.argv[1]], int(sys.argv[2])
    print(sum(int(total_of(min(BATCH, size - done))) for done in range(0, size, BATCH)) / size)
