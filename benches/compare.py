"""Times the workloads of a group beside their peers, and prints its table."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from catalogue import BASELINE, Group, Peer, Workload
from commands import Gelt, is_installed, peer_command
from measure import Job, Run, fastest, run_once
from report import Remarks, figure, print_head, print_row

BASELINE_LIMIT = 8
"""In seconds. An older gelt may not be able to solve a workload at all."""


@dataclass(frozen=True)
class Rival:
    """A peer or the baseline, ready to run."""

    peer: Peer
    workload: Workload
    job: Job


@dataclass(frozen=True)
class Bench:
    gelt: Gelt
    baseline: Gelt | None
    repeats: int
    limit: int
    scratch: Path
    remarks: Remarks

    def print_table(self, group: Group, workloads: list[Workload]) -> None:
        names = dict.fromkeys(peer.name for workload in workloads for peer in workload.peers)
        columns = [name for name in names if is_installed(name)]
        if missing := [name for name in names if name not in columns]:
            skipped = ", ".join(missing)
            self.remarks.notes.append(f"{group.title}: not installed, and so skipped: {skipped}")
        if self.baseline:
            columns.append(BASELINE)
            if group.baseline_share != 1:
                self.remarks.notes.append(
                    f"{group.title}: the baseline runs {group.baseline_share:.0%} of the trials,"
                    " and its time, start-up included, is scaled up"
                )
        ours = ["gelt, seconds", "gelt, MB"] if group.shows_memory else ["gelt, seconds"]
        print_head(group.title, "workload", "size", *ours, *columns)
        rows = [self.print_workload(group, workload, columns) for workload in workloads]
        if group.mean_targets is None or len(rows) < 2:
            return
        means = dict.fromkeys(columns, "")
        for name in columns:
            if all(name in ratios for ratios in rows):
                mean = geometric_mean(ratios[name] for ratios in rows)
                means[name] = figure(mean)
                target = group.mean_targets.get(name, math.inf)
                self.remarks.expect_at_most(f"The geometric mean against {name}", mean, target)
        print_row("geometric mean", "", *[""] * len(ours), *means.values())

    def print_workload(
        self, group: Group, workload: Workload, columns: list[str]
    ) -> dict[str, float]:
        """Gives gelt's time divided by that of each rival that finished."""
        name = f"`{workload.name}`"
        job = Job(self.gelt.command(workload), self.limit, group.shows_memory)
        rivals = self.rivals(group, workload, job)
        ours, *theirs = fastest([job, *(rival.job for rival in rivals)], self.repeats)
        if ours.failure:
            self.remarks.failures.append(f"{name} in gelt: {ours.failure}")
        our_cells = [outcome(ours) if ours.failure else f"{ours.seconds:.3f}"]
        if group.shows_memory:
            our_cells.append("" if ours.failure else figure(ours.megabytes))
            self.remarks.expect_at_most(f"{name} in MB", ours.megabytes, workload.megabytes)

        ratios, cells = {}, dict.fromkeys(columns, "")
        for rival, run in zip(rivals, theirs):
            peer = rival.peer.name
            if run.failure:
                cells[peer] = outcome(run)
                if peer != BASELINE:
                    self.remarks.failures.append(f"{name} in {peer}: {run.failure}")
                continue
            seconds = run.seconds * workload.size / rival.workload.size
            details = f"{figure(seconds)} s"
            if group.shows_memory:
                details += f", {figure(run.megabytes)} MB"
            if ours.failure:
                cells[peer] = f"({details})"
                continue
            self.check_answers(workload, ours, rival, run)
            ratios[peer] = ratio = ours.seconds / seconds
            cells[peer] = figure(ratio) + (f" ({details})" if group.shows_memory else "")
            self.remarks.expect_at_most(f"{name} against {peer}", ratio, rival.peer.target)
        print_row(name, f"{workload.size:,}", *our_cells, *cells.values())
        return ratios

    def rivals(self, group: Group, workload: Workload, ours: Job) -> list[Rival]:
        rivals = []
        for peer in workload.peers:
            if not is_installed(peer.name):
                continue
            size = self.calibrate(workload, peer, ours) if peer.calibration else workload.size
            if size is not None:
                program = peer.program.format(name=workload.name, size=size)
                command = peer_command(peer.name, program, self.scratch)
                rivals.append(Rival(peer, workload, Job(command, self.limit, group.shows_memory)))
        if self.baseline:
            smaller = workload.scaled(group.baseline_share)
            job = Job(self.baseline.command(smaller), BASELINE_LIMIT, group.shows_memory)
            rivals.append(Rival(Peer(BASELINE, "", group.baseline_target), smaller, job))
        return rivals

    def calibrate(self, workload: Workload, peer: Peer, ours: Job) -> int | None:
        """The iterations that the peer needs to reach the gap that gelt reaches."""
        gap = run_once(ours).number(r"gap (\S+)")
        if math.isnan(gap) or not peer.calibration:
            return None
        command = peer_command(peer.name, peer.calibration.format(gap=gap), self.scratch)
        run = run_once(Job(command, self.limit))
        goal = f"`{workload.name}`: gelt's gap is {gap:.3g}, which {peer.name}"
        if run.failure:
            self.remarks.failures.append(f"{goal} does not reach: {run.failure}")
            return None
        self.remarks.notes.append(f"{goal} reaches in {run.number():,.0f} iterations")
        return int(run.number())

    def check_answers(self, workload: Workload, ours: Run, rival: Rival, theirs: Run) -> None:
        mine, other = ours.number(), theirs.number(rival.peer.answer)
        if not abs(mine - other) <= workload.allowance(rival.workload):
            answers = f"gelt gives {mine}, and {rival.peer.name} gives {other}"
            self.remarks.failures.append(f"The answers to `{workload.name}` disagree: {answers}")


def outcome(failed: Run) -> str:
    return str(failed.failure) if failed.was_stopped else "fails"
