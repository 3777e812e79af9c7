#!/usr/bin/env python3
"""Times gelt beside its peers, checks that their answers agree, and prints a Markdown report.

    benches/run.py                  everything, on a fresh release build
    benches/run.py game craps       only these workloads or checks

The exit status is 1 if answers disagree. A missed target is reported, and is not a failure, since
it may be the machine's noise.
"""

from __future__ import annotations

import argparse
import importlib.util
import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PEERS = ["LuaJIT", "Lua 5.4", "NumPy", "C", "Icepool"]

Command = list[str]


@dataclass
class Workload:
    name: str
    size: int
    tolerance: float
    """How far two answers may differ: about six standard errors, for a simulation."""
    peers: dict[str, float | None]
    """Each peer, with the most that gelt's time may be as a share of its time."""
    seats: int | None = None
    """If set, it runs after a script that plays dreidel for so many."""
    pin: str = "size"
    peer_name: str | None = None
    """The peers' name for it, if that differs."""


WORKLOADS = [
    Workload("spin", 50_000_000, 0.0006, {"LuaJIT": 0.5, "NumPy": 1, "C": None}),
    Workload("pool", 10_000_000, 0.008, {"LuaJIT": 0.5, "NumPy": 1, "C": None}),
    Workload("game", 50_000, 2.5, {"LuaJIT": 0.5, "NumPy": 1, "C": None}, seats=4),
    Workload("craps", 3_000_000, 0.003, {"LuaJIT": 1, "C": None}),
    Workload("risk", 1_000_000, 0.005, {"LuaJIT": 1, "C": None}),
    Workload("chutes", 500_000, 0.006, {"LuaJIT": 1, "C": None}),
    Workload("last", 100_000, 0.012, {"LuaJIT": 1, "C": None}),
    Workload("log", 100_000, 25, {"Lua 5.4": 1, "LuaJIT": None}, seats=4, pin="N"),
    Workload("loop", 20_000, 4, {"Lua 5.4": 1.5, "LuaJIT": None}, peer_name="game"),
    Workload("calls", 35, 0, {"Lua 5.4": 1.5, "LuaJIT": None}),
    Workload("sum", 500, 1e-8, {"Icepool": 1 / 50}),
    Workload("keep", 100, 1e-8, {"Icepool": 1 / 10}),
    Workload("dreidel", 50, 1e-8, {"Icepool": 1 / 5}, seats=2, pin="N"),
    Workload("length", 10, 1e-8, {"Icepool": 1 / 20}),
]


@dataclass
class Run:
    seconds: float
    answer: float


def run_once(command: Command) -> Run:
    start = time.perf_counter()
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return Run(time.perf_counter() - start, float(output.split()[-1]))


def peak_megabytes(command: Command) -> float:
    """On Linux a child's own figure would include this script's size, so /proc is watched."""
    process, peak = subprocess.Popen(command, stdout=subprocess.DEVNULL), 0
    if sys.platform != "linux":
        return os.wait4(process.pid, 0)[2].ru_maxrss / 1e6
    while process.poll() is None:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        peak = max(peak, int(found[1]) if found else 0)
        time.sleep(0.0005)
    return peak * 1024 / 1e6


class Bench:
    def __init__(self, gelt: Path, documents: Path, repeats: int, scratch: Path) -> None:
        self.gelt, self.documents, self.repeats = gelt, documents, repeats
        self.peers = find_peers(scratch)
        self.disagreements: list[str] = []

    def fastest(self, *commands: Command) -> list[Run]:
        """The best run of each. They take turns, so that a slow spell falls on all alike."""
        rounds = [[run_once(command) for command in commands] for _ in range(self.repeats)]
        return [min(runs, key=lambda run: run.seconds) for runs in zip(*rounds)]

    def command(self, workload: Workload, size: int | None = None, threads: int = 1) -> Command:
        command = [str(self.gelt), "-q", "--threads", str(threads)]
        command += ["--pin", f"{workload.pin}={size or workload.size}"]
        if workload.seats:
            script = self.documents / f"game{workload.seats}.dsl"
            if not script.exists():
                script = ROOT / "examples" / "dreidel.dsl"
                if workload.seats == 4:
                    command += ["--pin", "n=4", "--pin", "ante=3"]
            command += ["-e", f"use {json.dumps(str(script), ensure_ascii=False)}"]
        return [*command, str(HERE / "workloads" / f"{workload.name}.dsl")]

    def row(self, workload: Workload) -> str:
        peers = [peer for peer in workload.peers if peer in self.peers]
        arguments = [workload.peer_name or workload.name, str(workload.size)]
        ours, *theirs = self.fastest(
            self.command(workload), *(self.peers[peer] + arguments for peer in peers)
        )
        cells = dict.fromkeys(PEERS, "")
        for peer, run in zip(peers, theirs):
            if abs(run.answer - ours.answer) > workload.tolerance:
                self.disagreements.append(f"{workload.name}: {ours.answer}, {peer} {run.answer}")
            ratio = ours.seconds / run.seconds
            cells[peer] = f"{ratio:.2g}"
            if target := workload.peers[peer]:
                cells[peer] += f" ({verdict(ratio <= target, f'≤ {target:.2g}')})"
        name, size = f"`{workload.name}`", f"{workload.size:,}"
        return table_row(name, size, f"{ours.seconds:.3f}", *cells.values())

    def check_threads(self) -> str:
        """Two processes share nothing, so they show what this machine's second core can give."""
        game, size = workload_named("game"), 400_000
        half = shlex.join(self.command(game, size // 2))
        one, two, apart = self.fastest(
            *(self.command(game, size, threads) for threads in (1, 2)),
            ["sh", "-c", f"{half} >/dev/null & {half}; wait"],
        )
        gain = one.seconds / two.seconds
        return table_row(
            "`game`: two threads against one",
            f"{gain:.2f} times as fast; two processes, {one.seconds / apart.seconds:.2f}",
            verdict(gain >= 1.7, "≥ 1.7"),
        )

    def check_memory(self) -> str:
        pool = workload_named("pool")
        few, many = (peak_megabytes(self.command(pool, size, 2)) for size in (10**6, 10**9))
        return table_row(
            "`pool`, two threads: peak memory at 10^6 and 10^9 trials",
            f"{few:.1f} MB and {many:.1f} MB",
            verdict(many <= 1.1 * few, "the same"),
        )

    def check_linear(self) -> str:
        log = workload_named("log")
        short, long = self.fastest(*(self.command(log, turns) for turns in (50_000, 500_000)))
        growth = long.seconds / short.seconds
        return table_row(
            "`log`: 500,000 turns against 50,000",
            f"{growth:.1f} times as long",
            verdict(growth <= 13, "about 10"),
        )

    def check_pit(self) -> str:
        sides = [Workload("pit", 200_000, 0, {}), Workload("pit_script", 4_000, 0, {})]
        module, script = runs = self.fastest(*map(self.command, sides))
        if abs(module.answer - script.answer) > 0.05 * module.answer:
            self.disagreements.append(f"pit: {module.answer}, in the language {script.answer}")
        fast, slow = (side.size / run.seconds for side, run in zip(sides, runs))
        return table_row(
            "`pit.round()` against the same rules in the language",
            f"{fast:,.0f} and {slow:,.0f} rounds a second: {fast / slow:.0f} times as fast",
            verdict(fast >= 30 * slow, "≥ 30"),
        )


CHECKS = {
    "threads": Bench.check_threads,
    "memory": Bench.check_memory,
    "linear": Bench.check_linear,
    "pit": Bench.check_pit,
}


def workload_named(name: str) -> Workload:
    return next(workload for workload in WORKLOADS if workload.name == name)


def verdict(is_met: bool, target: str) -> str:
    return target if is_met else f"**missed:** {target}"


def table_row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def table_head(*titles: str) -> str:
    return "\n".join(["", table_row(*titles), table_row(*["---"] * len(titles))])


def find_peers(scratch: Path) -> dict[str, Command]:
    """The command for each peer that is installed."""
    peers = {}
    for peer, program in [("LuaJIT", "luajit"), ("Lua 5.4", "lua5.4")]:
        if shutil.which(program):
            peers[peer] = [program, str(HERE / "peers" / "peers.lua")]
    for peer in ["NumPy", "Icepool"]:
        if importlib.util.find_spec(peer.lower()):
            peers[peer] = [sys.executable, str(HERE / "peers" / f"with_{peer.lower()}.py")]
    compile_c = ["cc", "-O3", "-march=native", HERE / "peers" / "peers.c", "-o", scratch / "peers"]
    if shutil.which("cc") and subprocess.run(compile_c, check=False).returncode == 0:
        peers["C"] = [str(scratch / "peers")]
    return peers


def build_release() -> Path:
    build = "cargo build --release --bin gelt --message-format=json-render-diagnostics".split()
    output = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    built = (json.loads(line).get("executable") for line in output.splitlines())
    return Path(next(path for path in built if path))


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    model = re.search(r"model name\s*: (.*)", text)
    sets = {"avx512_vbmi2": "AVX-512", "avx2": "AVX2", "sse4_2": "SSE4.2", "asimd": "NEON"}
    vectors = next((name for flag, name in sets.items() if flag in text.split()), None)
    vectors = vectors or ("NEON" if platform.machine() == "arm64" else "unknown vector instructions")
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {vectors}."


def main() -> int:
    names = [workload.name for workload in WORKLOADS] + list(CHECKS)
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(names))
    parser.add_argument("--gelt", type=Path, help="time this binary, and build nothing")
    parser.add_argument("--repeats", type=int, default=5, help="runs of each; the best counts")
    parser.add_argument(
        "--documents",
        type=Path,
        default=ROOT.parent / "shared" / "documents",
        help="a folder with game2.dsl and game4.dsl, to use in place of examples/dreidel.dsl",
    )
    options = parser.parse_args()
    if unknown := set(options.names) - set(names):
        parser.error(f"no workload or check is named {', '.join(sorted(unknown))}")
    chosen = options.names or names

    with tempfile.TemporaryDirectory() as scratch:
        gelt = (options.gelt or build_release()).resolve()
        bench = Bench(gelt, options.documents.resolve(), max(options.repeats, 1), Path(scratch))
        print(describe_machine(), f"Best of {bench.repeats}, on one thread.")
        print("Under each peer is gelt's time divided by the peer's, with the target in brackets.")
        if missing := [peer for peer in PEERS if peer not in bench.peers]:
            print(f"Not installed, and so skipped: {', '.join(missing)}.")
        if workloads := [workload for workload in WORKLOADS if workload.name in chosen]:
            print(table_head("workload", "size", "gelt, seconds", *PEERS))
            for workload in workloads:
                print(bench.row(workload), flush=True)
        if checks := [check for name, check in CHECKS.items() if name in chosen]:
            print(table_head("check", "measured", "target"))
            for check in checks:
                print(check(bench), flush=True)
    for disagreement in bench.disagreements:
        print(f"The answers disagree on {disagreement}", file=sys.stderr)
    return 1 if bench.disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
