"""Runs a command, and measures its time and memory."""

from __future__ import annotations

import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

Command = list[str]

LAST_WORD = r"(\S+)\s*$"
ENOUGH_SECONDS = 4
"""A command is not repeated once its runs have taken this long."""

# Idle threads of a maths library would count towards a peer's CPU time.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Job:
    command: Command
    limit: int
    """It is stopped after so many seconds of CPU time."""
    watches_memory: bool = False


@dataclass(frozen=True)
class Run:
    seconds: float
    """CPU time, of the user and the system."""
    wall_seconds: float
    megabytes: float
    """The peak of resident memory, if the job watched it."""
    output: str
    failure: str | None
    was_stopped: bool

    def number(self, pattern: str = LAST_WORD) -> float:
        """The number that the pattern finds in the output, or else NaN, which equals nothing."""
        found = re.search(pattern, self.output)
        try:
            return float(found[1] if found else "nan")
        except ValueError:
            return float("nan")


def watch_memory(pid: int) -> float:
    """Linux's own figure for a child includes this script's size, so /proc is watched."""
    peak, status = 0, Path(f"/proc/{pid}/status")
    while not os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        if found := re.search(r"VmHWM:\s*(\d+)", status.read_text()):
            peak = max(peak, int(found[1]))
        time.sleep(0.001)
    return peak * 1024 / 1e6


def run_once(job: Job) -> Run:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            job.command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            env=os.environ | ONE_THREAD,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (job.limit, job.limit)),
        )
        is_watched = job.watches_memory and sys.platform == "linux"
        watched = watch_memory(process.pid) if is_watched else 0
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.perf_counter() - start
        process.returncode = code = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        printed, complaint = output.read(), errors.read().strip().partition("\n")[0]

    seconds = usage.ru_utime + usage.ru_stime
    was_stopped = -code in (signal.SIGKILL, signal.SIGXCPU) and seconds > 0.9 * job.limit
    failure = None
    if code:
        failure = f"over {job.limit} s" if was_stopped else complaint or f"exit status {code}"
    megabytes = watched if is_watched else usage.ru_maxrss / 1e6
    return Run(seconds, wall_seconds, megabytes, printed, failure, was_stopped)


def take_turns(jobs: list[Job], repeats: int) -> list[list[Run]]:
    """The runs of each job. They take turns, so that a slow spell falls on all alike."""
    all_runs: list[list[Run]] = [[] for _ in jobs]
    for _ in range(repeats):
        for job, runs in zip(jobs, all_runs):
            has_failed = any(run.failure for run in runs)
            if not has_failed and sum(run.seconds for run in runs) < ENOUGH_SECONDS:
                runs.append(run_once(job))
    return all_runs


def fastest(jobs: list[Job], repeats: int) -> list[Run]:
    """The best run of each job, or its failure if it had one."""
    all_runs = take_turns(jobs, repeats)
    return [min(runs, key=lambda run: (not run.failure, run.seconds)) for runs in all_runs]
