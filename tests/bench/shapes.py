"""The other jobs, and input and settings that are hard on the engine in some one way."""

import random
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

import corpus
from harness import Bench, BenchError, Program, digest, digest_by_key
from wordcount import TASKS


def generated(bench: Bench, name: str, lines: Iterable[str]) -> Path:
    target = bench.folder / name
    if not target.exists():
        with (bench.scratch / name).open("w") as out:
            out.writelines(lines)
        (bench.scratch / name).rename(target)
    return target


def ratings(count: int) -> Iterable[str]:
    pick = random.Random(1).randrange
    for _ in range(count):
        yield (
            f'{{"movie":"{pick(1, 4000)}","rate":"{pick(1, 6)}",'
            f'"timeStamp":"{pick(956_000_000, 1_046_000_000)}","uid":"{pick(1, 6000)}"}}\n'
        )


def readings(count: int) -> Iterable[str]:
    pick = random.Random(1).randrange
    for _ in range(count):
        yield f"{pick(1900, 2025)},station{pick(1000)},{pick(-500, 500) / 10}\n"


def distinct_words(count: int) -> Iterable[str]:
    # Multiplying by an odd number shuffles the numbers below a power of two.
    return (f"{number * 0x9E3779B1 % (1 << 28):07x}\n" for number in range(count))


def other_jobs(bench: Bench) -> None:
    """The other jobs, 4 mappers, 2 reducers, trace on"""
    text = corpus.text(bench, "100mb.txt")
    for job, about, source in [
        ("wordcount-regex", "100 MB", text),
        ("wordcount-lower", "100 MB", text),
        ("movie-keys", "1 million ratings", generated(bench, "ratings.jsonl", ratings(10**6))),
        (
            "max-temperature",
            "5 million lines",
            generated(bench, "readings.csv", readings(5 * 10**6)),
        ),
    ]:
        [timing] = bench.measure(bench.job(job, source, *TASKS))
        bench.job_row(f"{job}, {about}", timing)

    ours = bench.job("total-sort", text, *TASKS)
    sorted_file = bench.scratch / "sorted.txt"
    peer = Program(
        ["sort", f"--parallel={bench.threads}", "-S", "400M", "-o", sorted_file, text], sorted_file
    )
    timing, peer_timing = bench.measure(ours, peer)
    parts = sorted(ours.output.glob("part-*"))
    if digest(chain.from_iterable(part.open("rb") for part in parts)) != digest(
        sorted_file.open("rb")
    ):
        raise BenchError("total-sort and sort disagree")
    bench.row("LC_ALL=C sort, 100 MB", peer_timing, "the outputs agree")
    ratio = peer_timing.seconds / timing.seconds
    bench.job_row("total-sort, 100 MB", timing, f"{ratio:.2f} times as fast")


def small_files(bench: Bench, text: Path, count: int) -> Path:
    folder = bench.scratch / "small-files"
    folder.mkdir()
    with text.open("rb") as lines:
        each = sum(1 for _ in lines) // count + 1
        lines.seek(0)
        for number in range(count):
            (folder / f"{number:05}.txt").write_bytes(b"".join(islice(lines, each)))
    return folder


def hard_shapes(bench: Bench) -> None:
    """WordCount in hard shapes, combiner and trace on"""
    runs = min(bench.runs, 3)
    distinct = generated(bench, "distinct.txt", distinct_words(12_500_000))
    [timing] = bench.measure(bench.job("wordcount", distinct, "--combiner", *TASKS), runs=runs)
    bench.job_row("100 MB in which no word repeats", timing)

    text = corpus.text(bench, "100mb.txt")
    digests = set()
    for name, source, flags, buffer_mib in [
        ("in 10,000 files", small_files(bench, text, 10_000), ["--reducers", "2"], 100),
        ("by 1,000 maps and 100 reducers", text, ["--mappers", "1000", "--reducers", "100"], 100),
        ("through a 1 MiB buffer", text, [*TASKS, "--buffer", "1MB"], 1),
        ("through a 4 KiB buffer", text, [*TASKS, "--buffer", "4KB"], 0),
    ]:
        program = bench.job("wordcount", source, "--combiner", *flags)
        [timing] = bench.measure(program, runs=runs)
        bench.job_row(f"100 MB {name}", timing, buffer_mib=buffer_mib)
        digests.add(digest_by_key(program.output))
    if len(digests) != 1:
        raise BenchError("the same text was counted differently in different shapes")
