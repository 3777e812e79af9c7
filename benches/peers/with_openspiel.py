"""Leduc poker, by OpenSpiel's CFR+ in C++.

    with_openspiel.py find GAP         the iterations until no player can gain more than GAP
    with_openspiel.py solve ITERATIONS the first player's value after so many

They are separate so that the timed run pays for no checks of the gap.
"""

import sys

import pyspiel

# Suits do not matter, and leduc.dsl has none. Leaving them out makes the tree five times smaller.
GAME = pyspiel.load_game("leduc_poker", {"suit_isomorphism": True})


def values(policy: pyspiel.Policy) -> list[float]:
    return list(pyspiel.expected_returns(GAME.new_initial_state(), policy, -1, True))


def gap(policy: pyspiel.Policy) -> float:
    start = GAME.new_initial_state()
    gains: list[float] = [
        pyspiel.TabularBestResponse(GAME, player, policy).value_from_state(start) - value
        for player, value in enumerate(values(policy))
    ]
    return max(gains)


def find(wanted: float) -> int:
    """A check costs as much as several iterations, so they are made 2% apart."""
    solver, iterations = pyspiel.CFRPlusSolver(GAME), 0
    while gap(solver.tabular_average_policy()) > wanted:
        for _ in range(1 + iterations // 50):
            solver.evaluate_and_update_policy()
            iterations += 1
    return iterations


def solve(iterations: int) -> float:
    solver = pyspiel.CFRPlusSolver(GAME)
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    return values(solver.tabular_average_policy())[0]


if __name__ == "__main__":
    print(find(float(sys.argv[2])) if sys.argv[1] == "find" else solve(int(sys.argv[2])))
