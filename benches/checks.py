"""Measurements of gelt against itself. Each gives what it measured, and its result."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from dataclasses import replace

import edit
from catalogue import WORKLOADS, Workload
from compare import Bench
from measure import Command, Job, Run, take_turns
from report import print_head, print_row


class CheckError(Exception):
    pass


def best_runs(
    bench: Bench, *commands: Command, by_wall: bool = False, watches_memory: bool = False
) -> list[Run]:
    jobs = [Job(command, bench.limit, watches_memory) for command in commands]
    all_runs = take_turns(jobs, bench.repeats)
    for runs in all_runs:
        if runs[-1].failure:
            raise CheckError(runs[-1].failure)
    return [
        min(runs, key=lambda run: run.wall_seconds if by_wall else run.seconds) for runs in all_runs
    ]


def sized(bench: Bench, name: str, size: int, threads: int = 1) -> Command:
    return bench.gelt.command(replace(WORKLOADS[name], size=size), threads)


def threads(bench: Bench) -> tuple[str, str]:
    """Two processes share nothing, so they show what this machine's second core can give."""
    size = 200_000
    half = shlex.join(sized(bench, "game", size // 2))
    one, two, apart = best_runs(
        bench,
        sized(bench, "game", size),
        sized(bench, "game", size, threads=2),
        ["sh", "-c", f"{half} & {half} && wait $!"],
        by_wall=True,
    )
    share = two.wall_seconds / one.wall_seconds
    gain_apart = one.wall_seconds / apart.wall_seconds
    bench.remarks.expect_at_most("The time of two threads against one", share, 0.6)
    return (
        "`game`, by wall time: two threads against one",
        f"{1 / share:.2f} times as fast; two processes, {gain_apart:.2f}",
    )


def memory(bench: Bench) -> tuple[str, str]:
    commands = (sized(bench, "pool", size, threads=2) for size in (2 * 10**6, 2 * 10**8))
    few, many = (run.megabytes for run in best_runs(bench, *commands, watches_memory=True))
    bench.remarks.expect_at_most("The growth of memory with the trials", many / few, 1.1)
    return (
        "`pool`, two threads: peak memory at 2 million and 200 million trials",
        f"{few:.1f} MB and {many:.1f} MB",
    )


def linear(bench: Bench) -> tuple[str, str]:
    short, long = best_runs(bench, *(sized(bench, "log", turns) for turns in (50_000, 500_000)))
    growth = long.seconds / short.seconds
    bench.remarks.expect_at_most("The growth of time with a log ten times as long", growth, 13)
    return "`log`: 500,000 turns against 50,000", f"{growth:.1f} times as long"


def pit(bench: Bench) -> tuple[str, str]:
    sides = [Workload("pit", 200_000, []), Workload("pit_script", 4_000, [])]
    runs = best_runs(bench, *map(bench.gelt.command, sides))
    module, script = (run.number() for run in runs)
    if not abs(module - script) <= 0.05 * module:
        raise CheckError(f"the module gives {module}, and the script gives {script}")
    fast, slow = (side.size / run.seconds for side, run in zip(sides, runs))
    bench.remarks.expect_at_most("Pit's module against its script", slow / fast, 0.033)
    return (
        "`pit.round()` against the same rules in the language",
        f"{fast:,.0f} and {slow:,.0f} rounds a second: {fast / slow:.0f} times as fast",
    )


def lsp(bench: Bench) -> tuple[str, str]:
    try:
        took = edit.milliseconds(bench.gelt.binary, lines=1000)
    except (OSError, RuntimeError) as error:
        raise CheckError(error) from error
    bench.remarks.expect_at_most("An edit in milliseconds", took, edit.TARGET_MILLISECONDS)
    return "`gelt lsp`, by wall time: checking an edit to a script of 1,000 lines", f"{took:.1f} ms"


CHECKS: dict[str, Callable[[Bench], tuple[str, str]]] = {
    check.__name__: check for check in (threads, memory, linear, pit, lsp)
}


def print_checks(bench: Bench, names: list[str]) -> None:
    print_head("Checks", "check", "measured")
    for name in names:
        try:
            print_row(*CHECKS[name](bench))
        except CheckError as error:
            print_row(f"`{name}`", "fails")
            bench.remarks.failures.append(f"`{name}`: {error}")
