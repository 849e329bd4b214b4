"""The window's own work, and `why`, from classroom input up to a gigabyte."""

import subprocess
from pathlib import Path

import corpus
from harness import Bench, Program, run_once

MOST_MILLISECONDS = {"open": 1000, "frame": 4, "seek": 16, "change": 100}
MOST_WHY_SECONDS = 2
CLASSROOM_BYTES = 10_000


def trace_of(bench: Bench, source: Path, *flags: str) -> Path:
    program = bench.job("wordcount", source, "--combiner", *flags)
    run_once(program)
    return program.output


def time_window(bench: Bench, name: str, trace: Path) -> None:
    words = [bench.mrscope.with_name("window_bench"), trace]
    lines = subprocess.run(words, check=True, capture_output=True, text=True).stdout.splitlines()
    figures = {what: float(time) for what, time in map(str.split, lines)}
    print(f"  {name}\n    " + ", ".join(f"{what} {time:.2f}" for what, time in figures.items()))
    for what, time in figures.items():
        most = MOST_MILLISECONDS[what.partition(":")[0]]
        bench.require(time <= most, f"{name}: {what} within {most} ms")


def frames(bench: Bench) -> None:
    """The window, in ms: opening, the 99th percentile of frames, the worst seek and change"""
    page = bench.scratch / "page.txt"
    with corpus.text(bench, "100mb.txt").open("rb") as text:
        page.write_bytes(b"".join(text.readlines(CLASSROOM_BYTES)))
    time_window(bench, "10 kB, 3 x 3", trace_of(bench, page, "--mappers", "3", "--reducers", "3"))
    gigabyte = corpus.text(bench, "1gb.txt")
    for maps, reducers in (("4", "2"), ("500", "64")):
        trace = trace_of(bench, gigabyte, "--mappers", maps, "--reducers", reducers)
        time_window(bench, f"1 GB, {maps} x {reducers}", trace)


def why(bench: Bench) -> None:
    """`why` on a run of 100 MB"""
    trace = trace_of(bench, corpus.text(bench, "100mb.txt"), "--mappers", "4", "--reducers", "2")
    for key in ("zebra", "the"):
        (timing,) = bench.measure(Program([bench.mrscope, "why", trace, key], trace / "nothing"))
        bench.row(f'why "{key}"', timing)
        bench.require(timing.seconds <= MOST_WHY_SECONDS, f"why within {MOST_WHY_SECONDS} s")
