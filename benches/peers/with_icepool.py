"""The exact workloads in Icepool: python3 with_icepool.py WORKLOAD SIZE"""

import sys

import icepool
from icepool import Die, d4, d6, d10


def gain(face: int, pot: int) -> int:
    """What a spin takes from the pot."""
    return ((pot + 1) // 2, pot, -1, 0)[face - 1]


def total(dice: int) -> Die:
    return dice @ d6


def keep(dice: int) -> Die:
    return d10.highest(dice, dice // 2)


def dreidel(turns: int) -> Die:
    """The state leaves out the second player, who has all the other coins."""

    def first_spins(state: tuple[int, int], face: int) -> tuple[int, int]:
        coins, pot = state if state[1] else (state[0] - 1, 2)
        won = gain(face, pot)
        return coins + won, pot - won

    def second_spins(state: tuple[int, int], face: int) -> tuple[int, int]:
        coins, pot = state if state[1] else (state[0] - 1, 2)
        return coins, pot - gain(face, pot)

    states = Die([(10, 0)])
    for spin in (first_spins, second_spins) * turns:
        states = icepool.map(spin, states, d4, star=False)
    return states.marginals[0]


def length(stake: int) -> float:
    """A state is the spinner's coins, the other player's and the pot, so seats need no label."""
    over = (0, 0, 0)

    def spin(state: tuple[int, int, int], face: int) -> tuple[int, int, int]:
        mine, theirs, pot = state
        won = gain(face, pot)
        if state == over or mine + won < 0:
            return over
        if won < pot:
            return theirs, mine + won, pot - won
        return (theirs - 1, mine + won - 1, 2) if theirs else over

    return icepool.mean_time_to_absorb(spin, Die([(stake - 1, stake - 1, 2)]), d4, star=False)


if __name__ == "__main__":
    workloads = {"sum": total, "keep": keep, "dreidel": dreidel, "length": length}
    answer = workloads[sys.argv[1]](int(sys.argv[2]))
    print(float(answer.mean() if isinstance(answer, Die) else answer))
