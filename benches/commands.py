"""The command lines that run a workload in gelt and in its peers."""

from __future__ import annotations

import importlib.util
import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from catalogue import Workload
from measure import Command

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent

PROGRAMS = {"LuaJIT": "luajit", "Lua 5.4": "lua5.4", "C": "cc"}
PACKAGES = {"NumPy": "numpy", "Icepool": "icepool", "Storm": "stormpy", "OpenSpiel": "pyspiel"}


@dataclass(frozen=True)
class Gelt:
    binary: Path
    documents: Path

    def command(self, workload: Workload, threads: int = 1) -> Command:
        command = [str(self.binary), "-q", "--threads", str(threads)]
        if workload.pin:
            command += ["--pin", f"{workload.pin}={workload.size}"]
        if workload.seats:
            script = self.documents / f"game{workload.seats}.dsl"
            if not script.exists():
                script = ROOT / "examples" / "dreidel.dsl"
                if workload.seats == 4:
                    command += ["--pin", "n=4", "--pin", "ante=3"]
            command += ["-e", f"use {json.dumps(str(script), ensure_ascii=False)}"]
        command.append(str(HERE / workload.folder / f"{workload.name}.dsl"))
        return [*command, "-e", workload.question] if workload.question else command


def build_release() -> Path:
    build = ["cargo", "build", "--release", "--bin", "gelt"]
    build.append("--message-format=json-render-diagnostics")
    output = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    built = (json.loads(line).get("executable") for line in output.splitlines())
    return Path(next(path for path in built if path))


def is_installed(peer: str) -> bool:
    if peer in PACKAGES:
        return importlib.util.find_spec(PACKAGES[peer]) is not None
    return shutil.which(PROGRAMS[peer]) is not None


def peer_command(peer: str, program: str, scratch: Path) -> Command:
    """A program in C is built in `scratch`, the first time that it is wanted."""
    file, *arguments = program.split()
    source = HERE / "peers" / file
    if peer != "C":
        return [PROGRAMS.get(peer, sys.executable), str(source), *arguments]
    binary = scratch / source.stem
    if not binary.exists():
        build = ["cc", "-O3", "-march=native", str(source), "-o", str(binary), "-lm"]
        subprocess.run(build, check=True)
    return [str(binary), *arguments]
