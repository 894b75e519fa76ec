"""Runs the sides of a workload, checks that they did the same work, and prints the figures."""

import json
import os
import shutil
import subprocess
import tempfile
import textwrap
import time
import zlib
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Callable, Optional

FLAT_OUT = ["--ignore-robots", "--rate", 0]
PATIENCE = 900


class Unsound(Exception):
    """A measurement that cannot be trusted, or could not be made."""


@dataclass
class Side:
    name: str
    command: list
    target: Optional[float] = None  # how many times as fast as this side crawltop must be
    stdin: Path = Path(os.devnull)
    statuses: tuple = (0,)
    launch: Optional[Callable] = None  # runs the command in place of subprocess


@dataclass
class Usage:
    wall: float
    cpu: float
    megabytes: float
    work: dict


def wait_for(condition, what, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise Unsound(f"waited {patience} s for {what}")
        time.sleep(0.02)
    return result


def timed(usage):
    """Goes before a command: a direct child would start with this process's peak memory."""
    return ["/usr/bin/time", "-o", usage, "-f", "%U %S %M"]


def cpu_seconds(pid):
    """Of a running process, and of the children that it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def extracted(folder):
    """How many values out.jsonl holds, and a sum of them that ignores the records' order."""
    path = folder / "out.jsonl"
    count = digest = 0
    if not path.exists():
        return {}
    for line in path.open(encoding="utf-8"):
        data = json.loads(line).get("data") or []
        for item in data if isinstance(data, list) else [data]:
            for value in item.values():
                count += len(value) if isinstance(value, list) else bool(value)
            digest += zlib.crc32(json.dumps(item).encode())
    return {"values": count, "digest": digest} if count else {}


class Bench(ExitStack):
    """One workload's scratch folder, processes and verdict."""

    def __init__(self, build, size, rounds):
        super().__init__()
        self.build, self.size, self.rounds = build, size, rounds
        self.crawltop = build / "crawltop"
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="bench-")))
        self.folder.chmod(0o755)  # servers that root starts read it as another user
        self.environment = {
            name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")
        }
        self.missed = False

    def program(self, name):
        return next(self.build.glob(f"tests/*/{name}"))

    def scaled(self, count):
        return max(1, round(count * self.size))

    def write_lines(self, name, lines):
        with (self.folder / name).open("w") as out:
            out.writelines(f"{line}\n" for line in lines)
        return self.folder / name

    def start(self, *command, **options):
        """A process that is stopped when the workload ends."""
        defaults = dict(cwd=self.folder, env=self.environment, stdin=subprocess.DEVNULL,
                        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                        start_new_session=True)
        process = subprocess.Popen(list(map(str, command)), **{**defaults, **options})
        self.callback(process.wait)
        self.callback(process.terminate)
        return process

    def run(self, *command, statuses=(0,), **options):
        """What a command prints."""
        process = self.start(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
        try:
            out, err = process.communicate(timeout=PATIENCE)
        except subprocess.TimeoutExpired:
            raise Unsound(f"{command[0]} did not end in {PATIENCE} s") from None
        if process.returncode not in statuses:
            raise Unsound(f"{' '.join(map(str, command))} exited {process.returncode}: "
                          f"{err.decode(errors='replace')[-600:]}")
        return out.decode()

    def relay(self, program, *arguments):
        """Passes on the figures of a program that measures itself."""
        said = self.run(*timed(os.devnull), self.program(program), *arguments)
        print(textwrap.indent(said.rstrip(), "  "))

    def status(self, crawl):
        """What `ctl status` says, or nothing while the crawl is not ready to."""
        said = self.run(self.crawltop, "ctl", crawl, "status", statuses=(0, 1, 2))
        return json.loads(said or "{}")

    def ours(self, *arguments, name="crawltop"):
        return Side(name, [self.crawltop, "--no-tui", *FLAT_OUT, "-o", "out.jsonl", *arguments])

    def time(self, side, work_done):
        """Runs a side in an empty folder, from which `work_done` tells what it achieved."""
        folder, usage = self.folder / "run", self.folder / "usage"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        command = [*timed(usage), *side.command]
        with side.stdin.open() as stdin:
            began = time.monotonic()
            (side.launch or self.run)(*command, cwd=folder, stdin=stdin, statuses=side.statuses)
            wall = time.monotonic() - began
        user, system, kilobytes = map(float, usage.read_text().split()[-3:])
        return Usage(wall, user + system, kilobytes / 1024, work_done(folder))

    def compare(self, sides, work_done, exact=True, rounds=None):
        """Prints each side's medians, and its ratio to the first. Returns each side's runs.

        Counts that two sides both have must be equal. On real pages, which parsers read a little
        differently, they need only be within 1%.
        """
        turns = [[self.time(side, work_done) for side in sides]
                 for _ in range(rounds or self.rounds)]
        runs = list(zip(*turns))
        for side, own in zip(sides, runs):
            counts = ", ".join(f"{count:,} {what}" for what, count in own[0].work.items()
                               if what != "digest")
            print(f"  {side.name:22} {median(run.wall for run in own):7.3f} s "
                  f"{median(run.cpu for run in own):6.2f} s CPU "
                  f"{median(run.megabytes for run in own):5.0f} MB   {counts}")
        for side, own in zip(sides[1:], runs[1:]):
            for first, other in zip(runs[0], own):
                check_same_work(first.work, other.work, side.name, exact)
            ratios = [other.wall / first.wall for first, other in zip(runs[0], own)]
            self.report(f"{sides[0].name} against {side.name}", median(ratios), "x",
                        least=side.target, note=f"{min(ratios):.2f} to {max(ratios):.2f}")
        return runs

    def report(self, what, figure, unit, least=None, most=None, note=None):
        notes = [note] if note else []
        if least is not None or most is not None:
            met = figure >= least if most is None else figure <= most
            bound = f"at least {least}" if most is None else f"at most {most}"
            notes.append(f"target {bound}{unit}" + ("" if met or self.size < 1 else ", MISSED"))
            self.missed |= not met and self.size == 1
        print(f"  {what}: {figure:,.2f}{unit}" + (f" ({'; '.join(notes)})" if notes else ""))


def check_same_work(ours, theirs, name, exact):
    if not theirs or not all(theirs.values()):
        raise Unsound(f"{name} did no work")
    for what, count in theirs.items():
        slack = 0 if exact else count / 100
        if (exact or what != "digest") and abs(ours.get(what, 0) - count) > slack:
            raise Unsound(f"not the same work as {name}: {what} {ours.get(what, 0)} and {count}")
