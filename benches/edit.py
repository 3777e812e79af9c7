#!/usr/bin/env python3
"""Times how long `gelt lsp` takes to check an edit to a long script.

    benches/edit.py GELT [LINES]

The script is the benchmark's games, over and over. Each edit adds or removes a misspelt name in its
middle, and is timed from sending the text to reading the diagnostics, which must show the change.
"""

from __future__ import annotations

import itertools
import json
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

TARGET_MILLISECONDS = 50
EDITS = 40
GAMES = Path(__file__).resolve().parent / "games"
URI = "untitled:long.dsl"
SLIP = "no_such_name"


def long_script(lines: int) -> list[str]:
    """Whole games, with each copy's definitions renamed, until there are at least so many lines."""
    parts: list[str] = []
    for number, game in enumerate(itertools.cycle(sorted(GAMES.glob("*.dsl")))):
        if sum(part.count("\n") for part in parts) >= lines:
            break
        text = game.read_text(encoding="utf-8")
        defined = "|".join(re.findall(r"^(\w+)(?:\(.*?\))? gets ", text, re.MULTILINE))
        parts.append(re.sub(rf"(?<![.\w])({defined})\b(?!:)", rf"\1_{number}", text))
    return parts


class Client:
    def __init__(self, server: subprocess.Popen[bytes]) -> None:
        assert server.stdin and server.stdout
        self.input, self.output = server.stdin, server.stdout

    def exchange(self, method: str, params: object, **more: object) -> Any:
        """Sends a message, and gives the next one from the server."""
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()
        header = self.output.readline() + self.output.readline()
        if not header:
            raise RuntimeError("the language server ended")
        return json.loads(self.output.read(int(header.split(b":")[1])))


def milliseconds(gelt: Path, lines: int = 1000) -> float:
    """The median time of an edit."""
    parts = long_script(lines)
    middle = len(parts) // 2
    texts = ["".join([*parts[:middle], slip, *parts[middle:]]) for slip in ["", f"{SLIP}\n"]]
    command, times = [str(gelt), "lsp", "--stdio"], []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        client = Client(server)
        client.exchange("initialize", {"capabilities": {}}, id=1)
        opened = {"uri": URI, "languageId": "gelt", "version": 0, "text": texts[0]}
        client.exchange("textDocument/didOpen", {"textDocument": opened})
        for version in range(1, EDITS + 1):
            change = {
                "textDocument": {"uri": URI, "version": version},
                "contentChanges": [{"text": texts[version % 2]}],
            }
            start = time.perf_counter()
            found = client.exchange("textDocument/didChange", change)["params"]["diagnostics"]
            times.append(time.perf_counter() - start)
            if any(SLIP in each["message"] for each in found) != bool(version % 2):
                raise RuntimeError(f"the diagnostics do not follow the edit: {found}")
    return 1000 * statistics.median(times)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print(f"{milliseconds(Path(sys.argv[1]), *map(int, sys.argv[2:3])):.1f} ms")
