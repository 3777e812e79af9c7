#!/usr/bin/env python3
"""Times gelt beside its peers, checks that their answers agree, and prints a Markdown report.

    benches/run.py                              everything, on a fresh release build
    benches/run.py games craps                  only these groups, workloads or checks
    benches/run.py --gelt NEW --baseline OLD    binaries that are already built

The exit status is 1 if answers disagree, or if gelt or a peer fails. A missed target is reported,
and is not a failure, since it may be the machine's noise.
"""

from __future__ import annotations

import argparse
import math
import shutil
import sys
import tempfile
from pathlib import Path

from catalogue import GROUPS
from checks import CHECKS, print_checks
from commands import ROOT, Gelt, build_release
from compare import Bench
from report import Remarks, describe_machine

NAMES = {group.name: [workload.name for workload in group.workloads] for group in GROUPS}
NAMES["checks"] = list(CHECKS)


def executable(text: str) -> Path:
    found = shutil.which(Path(text).absolute()) or shutil.which(text)
    if not found:
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return Path(found)


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number above 0")
    return float(text)


def parse_options() -> argparse.Namespace:
    listing = "\n".join(f"  {group:10} {' '.join(names)}" for group, names in NAMES.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"groups, and what is in them:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="a group, a workload or a check")
    add("--gelt", type=executable, help="time this binary, and build nothing")
    add("--baseline", type=executable, help="another gelt to compare with, such as a release")
    add("--repeats", type=positive, default=3, help="the most runs of each; the best counts (3)")
    add("--scale", type=positive, default=1, help="multiplies the trials of each simulation")
    add("--limit", type=positive, default=60, help="stops a run after so many CPU seconds (60)")
    add(
        "--documents",
        type=Path,
        default=ROOT.parent / "shared" / "documents",
        help="a folder with game2.dsl and game4.dsl, to use in place of examples/dreidel.dsl",
    )
    options = parser.parse_intermixed_args()
    if unknown := set(options.names).difference(NAMES, *NAMES.values()):
        parser.error(f"nothing is named {', '.join(sorted(unknown))}: --help lists the names")
    return options


def main() -> int:
    options = parse_options()
    chosen = {name for asked in options.names or NAMES for name in NAMES.get(asked, [asked])}
    documents, remarks = options.documents.resolve(), Remarks()
    gelt = Gelt(options.gelt or build_release(), documents)
    baseline = Gelt(options.baseline, documents) if options.baseline else None
    repeats, limit = math.ceil(options.repeats), math.ceil(options.limit)

    print(describe_machine(), f"CPU time on one thread, best of at most {repeats}.")
    print("Under each peer is gelt's time divided by the peer's.")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(gelt, baseline, repeats, limit, Path(scratch), remarks)
        for group in GROUPS:
            if workloads := [w.scaled(options.scale) for w in group.workloads if w.name in chosen]:
                bench.print_table(group, workloads)
        if checks := [name for name in CHECKS if name in chosen]:
            print_checks(bench, checks)
    remarks.show()
    return 1 if remarks.failures else 0


if __name__ == "__main__":
    sys.exit(main())
