"""Input and settings that are hard on the engine in some one way."""

import math
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import corpus
from harness import Bench
from peers import check_agreement, duckdb
from wordcount import TASKS


def shuffled(number: int) -> int:
    """Multiplying by an odd number shuffles the numbers below a power of two."""
    return number * 0x9E3779B1 % (1 << 28)


def long_line(number: int) -> bytes:
    words = (b"%05x" % (shuffled(number * 1_000_003 + word) % 200_000) for word in range(833_333))
    return b" ".join(words) + b"\n"


# Each gives the line of a number.
SHAPES: dict[str, Callable[[int], bytes]] = {
    "all keys distinct": lambda number: b"%07x\n" % shuffled(number),
    "one key": lambda number: b"same " * 15 + b"same\n",
    "long shared prefixes": lambda number: b"a/b" * 64 + b"%07x\n" % (shuffled(number) % 300_000),
    "sorted input": lambda number: b"%07x\n" % (number // 3),
    "lines of 5 MB": long_line,
}


def lines(shape: Callable[[int], bytes], size: int) -> Iterator[bytes]:
    yield from map(shape, range(size // len(shape(0))))


def hard_keys(bench: Bench) -> None:
    """WordCount of 100 MB in shapes that are hard on hash tables and merges, combiner on"""
    for name, shape in SHAPES.items():
        stem = name.replace(" ", "-")
        whole, fifth = (
            bench.kept(f"{stem}-{mb}.txt", lines(shape, mb * 10**6)) for mb in (100, 20)
        )
        duck = duckdb(bench, whole, longest_line=len(shape(0)) + 2_000_000)
        ours = bench.job("wordcount", whole, "--combiner", *TASKS)
        small = bench.job("wordcount", fifth, "--combiner", *TASKS, output="small")
        duck_time, timing, small_timing = bench.measure(duck, ours, small, runs=3)
        check_agreement(duck, ours)
        growth = math.log(timing.seconds / small_timing.seconds, 5)
        bench.job_row(
            name, timing, f"DuckDB {duck_time.seconds:.2f} s; time grows as n^{growth:.2f}"
        )
        bench.ratio(f"{name}: against DuckDB", duck_time.seconds / timing.seconds, least=1)
        bench.require(growth <= 1.2, f"{name}: no worse than n log n")


def small_files(bench: Bench, text: Path, count: int) -> Path:
    folder = bench.scratch / "small-files"
    folder.mkdir()
    with text.open("rb") as source:
        each = sum(1 for _ in source) // count + 1
        source.seek(0)
        for number in range(count):
            (folder / f"{number:05}.txt").write_bytes(b"".join(islice(source, each)))
    return folder


def many_tasks(bench: Bench) -> None:
    """WordCount of 100 MB in many pieces, combiner on, within 1,024 open files"""
    text = corpus.text(bench, "100mb.txt")
    programs = []
    for name, source, flags, buffer_mib in [
        ("in 10,000 files", small_files(bench, text, 10_000), ["--reducers", "2"], 100),
        ("by 1,000 maps and 100 reducers", text, ["--mappers", "1000", "--reducers", "100"], 100),
        ("through a 1 MiB buffer", text, [*TASKS, "--buffer", "1MB"], 1),
        ("through a 4 KiB buffer", text, [*TASKS, "--buffer", "4KB"], 0),
    ]:
        programs.append(bench.job("wordcount", source, "--combiner", *flags, output=name))
        [timing] = bench.measure(programs[-1], runs=3)
        bench.job_row(name, timing, buffer_mib=buffer_mib)
        bench.require(timing.seconds < 3, f"{name}: under 3 s")
    check_agreement(*programs)
