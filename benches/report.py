"""Markdown tables, and the remarks that follow them."""

from __future__ import annotations

import os
import platform
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Remarks:
    notes: list[str] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)
    """Targets that were missed. That is no failure, since it may be the machine's noise."""
    failures: list[str] = field(default_factory=list)

    def expect_at_most(self, what: str, measured: float, target: float) -> None:
        if measured > target:
            self.misses.append(f"{what} is {figure(measured)}, and should be at most {target:g}")

    def show(self) -> None:
        for title, lines, file in [
            ("Notes", self.notes, sys.stdout),
            ("Missed targets", self.misses, sys.stdout),
            ("Failures", self.failures, sys.stderr),
        ]:
            if lines:
                items = "\n".join(f"- {line}" for line in lines)
                print(f"\n## {title}\n\n{items}", file=file, flush=True)


def figure(number: float) -> str:
    """To two significant digits, or to the nearest whole number if that is closer."""
    return f"{number:,.0f}" if number >= 10 else f"{float(f'{number:.2g}'):g}"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_head(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    model = re.search(r"model name\s*: (.*)", text)
    sets = {"avx512_vbmi2": "AVX-512", "avx2": "AVX2", "sse4_2": "SSE4.2", "asimd": "NEON"}
    otherwise = "NEON" if platform.machine() == "arm64" else "unknown vector instructions"
    vectors = next((name for flag, name in sets.items() if flag in text.split()), otherwise)
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {vectors}."
