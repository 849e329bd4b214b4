"""The window's own work, and the commands that read a trace, on small runs and large."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import corpus
from harness import Bench, run_once

MOST_MILLISECONDS = {"open": 1000, "frame": 4, "seek": 16, "change": 100}
MOST_WHY_SECONDS = 2
CLASSROOM_BYTES = 10_000


def trace_of(bench: Bench, source: Path, *flags: str) -> Path:
    program = bench.job("wordcount", source, "--combiner", *flags)
    run_once(program)
    return program.output


def page(bench: Bench) -> Path:
    target = bench.scratch / "page.txt"
    with corpus.text(bench, "100mb.txt").open("rb") as text:
        target.write_bytes(b"".join(text.readlines(CLASSROOM_BYTES)))
    return target


def first_fields(output: Path) -> Iterator[bytes]:
    for part in output.glob("part-*"):
        with part.open("rb") as lines:
            yield from (line.partition(b"\t")[0] for line in lines)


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
    shape = ("--mappers", "3", "--reducers", "3")
    time_window(bench, "10 kB, 3 x 3", trace_of(bench, page(bench), *shape))
    time_window(bench, "the same under chaos", trace_of(bench, page(bench), *shape, "--chaos", "1"))
    gigabyte = corpus.text(bench, "1gb.txt")
    for maps, reducers in (("4", "2"), ("500", "64")):
        trace = trace_of(bench, gigabyte, "--mappers", maps, "--reducers", reducers)
        time_window(bench, f"1 GB, {maps} x {reducers}", trace)


def trace_commands(bench: Bench) -> None:
    """The commands that read a trace, of WordCount on 100 MB and on 10 kB"""
    picture = bench.scratch / "picture.png"
    for size, source in (("100 MB", corpus.text(bench, "100mb.txt")), ("10 kB", page(bench))):
        trace = trace_of(bench, source, "--mappers", "4", "--reducers", "2")
        for key in ("zebra", "the"):
            if key.encode() in first_fields(trace):
                [timing] = bench.measure(bench.command("why", trace, key))
                bench.row(f'{size}: why "{key}"', timing)
                bench.require(
                    timing.seconds <= MOST_WHY_SECONDS, f"why within {MOST_WHY_SECONDS} s"
                )
        for form in ("jsonl", "csv", "chrome"):
            [timing] = bench.measure(
                bench.command("trace", "export", trace, "--format", form), runs=3
            )
            bench.row(f"{size}: trace export, {form}", timing)
        [timing] = bench.measure(bench.command("render", trace, "-o", picture), runs=3)
        bench.row(f"{size}: render, 1920x1080", timing)
