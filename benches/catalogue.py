"""The workloads: their sizes, their peers, and how closely the answers must agree."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from measure import LAST_WORD

BASELINE = "baseline"
"""The second gelt binary, which is treated as one more peer."""


@dataclass(frozen=True)
class Peer:
    name: str
    program: str
    """Its file in peers/, and the arguments, in which {name} and {size} are the workload's."""
    target: float = math.inf
    """The most that gelt's time should be, as a share of this peer's."""
    answer: str = LAST_WORD
    """Finds the answer in what it prints."""
    calibration: str | None = None
    """Like `program`. It runs first, untimed, with gelt's {gap}, and prints the {size} to use."""


@dataclass(frozen=True)
class Workload:
    name: str
    size: int
    peers: list[Peer]
    sd: float = 0
    """The standard deviation of one trial, if the answer is the mean of `size` of them."""
    tolerance: float = 1e-8
    """How far two answers may differ, besides the error of sampling."""
    pin: str | None = "size"
    """The global that takes the size."""
    question: str | None = None
    """Code that prints the answer, if the script only defines the game."""
    seats: int | None = None
    """If set, it runs after a script that plays dreidel for so many."""
    folder: str = "workloads"
    megabytes: float = math.inf
    """The most memory that gelt should take."""

    def scaled(self, share: float) -> Workload:
        """With a share of the trials. A workload that has no trials stays as it is."""
        return replace(self, size=max(1, round(self.size * share))) if self.sd else self

    def allowance(self, other: Workload) -> float:
        """Six standard errors of the difference between answers at this size and at the other."""
        return self.tolerance + 6 * self.sd * math.sqrt(1 / self.size + 1 / other.size)


@dataclass(frozen=True)
class Group:
    name: str
    title: str
    workloads: list[Workload]
    baseline_target: float = math.inf
    baseline_share: float = 1
    """The share of the trials that the baseline runs. Its time is scaled up to match."""
    mean_targets: dict[str, float] | None = None
    """If set, the table ends with the geometric means, and these are their targets."""
    shows_memory: bool = False


def whole_game(name: str, size: int, sd: float, own_files: bool = True) -> Workload:
    lua = "games/play.lua" if own_files else "games/games.lua"
    c = f"games/{name}.c" if own_files else "games/games.c {name}"
    peers = [Peer("LuaJIT", lua + " {name} {size}", 1), Peer("C", c + " {size}")]
    question = "print(mean(simulate(size, result)))"
    return Workload(name, size, peers, sd, question=question, folder="games")


def luajit(target: float = math.inf, name: str = "{name}") -> Peer:
    return Peer("LuaJIT", f"peers.lua {name} {{size}}", target)


def lua(target: float, name: str = "{name}") -> Peer:
    return Peer("Lua 5.4", f"peers.lua {name} {{size}}", target)


def c(target: float = 2.5) -> Peer:
    return Peer("C", "peers.c {name} {size}", target)


def icepool(target: float) -> Peer:
    return Peer("Icepool", "with_icepool.py {name} {size}", target)


NUMPY = Peer("NumPy", "with_numpy.py {name} {size}", 1)
ICEPOOL_POOLS = Peer("Icepool", "pools_with_icepool.py {name} {size}", 0.1)

GAMES = [
    whole_game("cant_stop", 35_000, 0.44, own_files=False),
    whole_game("deckbuilder", 40_000, 9.1, own_files=False),
    whole_game("encounter", 100_000, 22, own_files=False),
    whole_game("landlord", 20_000, 1800),
    whole_game("crazy_eights", 12_000, 46),
    whole_game("battleship", 12_000, 4.1),
    whole_game("outbreak", 25_000, 23),
    whole_game("baseball", 12_000, 6),
]

SIMULATIONS = [
    Workload("spin", 50_000_000, [luajit(0.5), NUMPY, c(math.inf)], sd=0.44),
    Workload("pool", 10_000_000, [luajit(1), NUMPY, c(3.5)], sd=2.9),
    Workload("game", 50_000, [luajit(0.5), NUMPY, c()], sd=66, seats=4),
    Workload("craps", 3_000_000, [luajit(1), c()], sd=0.5),
    Workload("risk", 1_000_000, [luajit(1), c()], sd=0.5),
    Workload("chutes", 500_000, [luajit(1), c()], sd=0.5),
    Workload("last", 100_000, [luajit(1), c()], sd=0.44),
]

EVALUATIONS = [
    Workload("log", 100_000, [luajit(), lua(1)], tolerance=25, seats=4, pin="N"),
    Workload("loop", 20_000, [luajit(name="game"), lua(1.5, name="game")], sd=66),
    Workload("calls", 35, [luajit(), lua(1.5)]),
]

EXACT = [
    Workload("sum", 500, [icepool(1 / 50)]),
    Workload("keep", 100, [icepool(1 / 10)]),
    Workload("dreidel", 50, [icepool(1 / 5)], seats=2, pin="N"),
    Workload("length", 10, [icepool(1 / 20)]),
    Workload("opposed", 10, [ICEPOOL_POOLS]),
    Workload("paired", 10, [ICEPOOL_POOLS]),
    Workload("sets", 100, [ICEPOOL_POOLS]),
    Workload("reroll", 100, [ICEPOOL_POOLS]),
    Workload("cards", 13, [ICEPOOL_POOLS]),
]

BEST = [
    Workload(
        "pig_reply",
        100,
        [Peer("Storm", "with_storm.py {size}", 1)],
        tolerance=2e-6,  # Storm bounds its answer to 1e-6.
        pin="goal",
        question="print(best(result).value)",
    ),
    Workload(
        "pig",
        100,
        [Peer("C", "pig.c {size}", answer=r"wins (\S+)")],
        pin="goal",
        question="print(best(result).value[0])",
        megabytes=1000,
    ),
    Workload(
        "leduc",
        6,
        [
            Peer(
                "OpenSpiel",
                "with_openspiel.py solve {size}",
                1,
                calibration="with_openspiel.py find {gap}",
            )
        ],
        tolerance=2 * 26e-4,  # Each side is within a gap: 1e-4 of the range of the payoffs.
        pin=None,
        question='plan set best(result); print("gap", plan.gap, plan.value[0])',
    ),
]

GROUPS = [
    Group("games", "Whole games", GAMES, baseline_share=1 / 20, mean_targets={"LuaJIT": 0.5}),
    Group("simulate", "Short simulations", SIMULATIONS, baseline_target=1.25),
    Group("evaluator", "Outside a study", EVALUATIONS, baseline_target=1.25),
    Group("exact", "Exact odds", EXACT, baseline_target=1.25),
    Group("best", "Best play", BEST, shows_memory=True),
]

WORKLOADS = {workload.name: workload for group in GROUPS for workload in group.workloads}
