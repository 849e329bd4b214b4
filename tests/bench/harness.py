"""What every section of the benchmark shares: running programs in turn, and printing figures."""

import hashlib
import heapq
import math
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

MIB = 1 << 20


class BenchError(Exception):
    """Something that makes the figures worthless, or stops them from being taken."""


@dataclass(frozen=True)
class Program:
    """A command, and what it writes, which is removed before each run."""

    words: Sequence[str | Path]
    output: Path


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mib: float


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def run_once(program: Program) -> Timing:
    """Times the whole process.

    A child's peak memory is never reported below this process's own, so nothing in the benchmark
    holds a whole file in memory.
    """
    remove(program.output)
    with tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        child = subprocess.Popen(
            program.words,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=messages,
            env={**os.environ, "LC_ALL": "C"},
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            messages.seek(0)
            raise BenchError(f"{program.words[0]} failed: {messages.read().decode()}")
    peak_bytes = usage.ru_maxrss * (1 if os.uname().sysname == "Darwin" else 1024)
    return Timing(seconds, peak_bytes / MIB)


def summarise(rounds: Sequence[Sequence[Timing]]) -> list[Timing]:
    return [
        Timing(
            statistics.median(timing.seconds for timing in timings),
            max(timing.peak_mib for timing in timings),
        )
        for timings in zip(*rounds, strict=True)
    ]


def digest(lines: Iterable[bytes]) -> str:
    hasher = hashlib.sha256()
    for line in lines:
        hasher.update(line)
    return hasher.hexdigest()


def digest_by_key(output: Path) -> str:
    """Of a file's lines, or of a folder's part files merged into one order."""
    paths = sorted(output.glob("part-*")) if output.is_dir() else [output]
    with ExitStack() as stack:
        files = [stack.enter_context(path.open("rb")) for path in paths]
        return digest(heapq.merge(*files, key=lambda line: line[:-1].rpartition(b"\t")[0]))


@dataclass
class Bench:
    mrscope: Path
    folder: Path
    """Keeps inputs from one run to the next."""
    scratch: Path
    runs: int
    threads: int
    corpus: Path | None
    is_tuning: bool
    misses: list[str] = field(default_factory=list)

    def kept(self, name: str | Path, lines: Iterable[bytes]) -> Path:
        """An input file. `lines` is read only if it is not there yet."""
        target = self.folder / name
        if not target.exists():
            with (self.scratch / "partial").open("wb") as out:
                out.writelines(lines)
            (self.scratch / "partial").rename(target)
        return target

    def job(self, name: str, source: Path, *flags: str, output: str = "out") -> Program:
        """A later flag overrides an earlier one, --threads too."""
        out = self.scratch / output
        return Program(
            [self.mrscope, "run", name, source, out, "--threads", str(self.threads), *flags], out
        )

    def command(self, *words: str | Path) -> Program:
        """Of mrscope, that leaves nothing in the way of its next run."""
        return Program([self.mrscope, *words], self.scratch / "nothing")

    def measure(self, *programs: Program, runs: int | None = None) -> list[Timing]:
        """Each program's median time and highest peak. They take turns, so drift hits all alike."""
        count = min(runs or self.runs, self.runs)
        rounds = [[run_once(program) for program in programs] for _ in range(count)]
        return summarise(rounds)

    def interleave(
        self, slow: Sequence[Program], quick: Sequence[Program]
    ) -> tuple[list[Timing], list[Timing]]:
        """The same in three rounds, in each of which the quick ones take all their turns."""
        slow_rounds, quick_rounds = [], []
        for _ in range(min(3, self.runs)):
            slow_rounds.append([run_once(program) for program in slow])
            quick_rounds += [[run_once(program) for program in quick] for _ in range(self.runs)]
        return summarise(slow_rounds), summarise(quick_rounds)

    def row(self, name: str, timing: Timing, remark: str = "") -> None:
        print(f"  {name:<46}{timing.seconds:8.3f} s{timing.peak_mib:7.0f} MiB  {remark}".rstrip())

    def require(self, holds: bool, target: str) -> None:
        """A target that is missed makes the benchmark exit with 1, once all of it has run."""
        if not holds:
            self.misses.append(target)
            print(f"  MISSED: {target}")

    def ratio(
        self, name: str, ratio: float, least: float = -math.inf, most: float = math.inf
    ) -> None:
        bound = f"at least {least:g}" if most == math.inf else f"at most {most:g}"
        print(f"  {name:<46}{ratio:8.2f}    ({bound})")
        self.require(least <= ratio <= most, f"{name}: {bound}")

    def job_row(self, name: str, timing: Timing, remark: str = "", buffer_mib: float = 100) -> None:
        """A row for a run of mrscope, held against the bound on its memory."""
        self.row(name, timing, remark)
        bound = self.threads * buffer_mib + 200
        self.require(timing.peak_mib <= bound, f"{name}: at most {bound:.0f} MiB")
