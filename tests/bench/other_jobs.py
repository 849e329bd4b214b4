"""The built-in jobs that count no words."""

import base64
import random
from collections.abc import Iterator
from itertools import chain

from harness import Bench, BenchError, Program, digest
from wordcount import TASKS


def ratings(count: int) -> Iterator[bytes]:
    pick = random.Random(1).randrange
    for _ in range(count):
        yield (
            f'{{"movie":"{pick(1, 4000)}","rate":"{pick(1, 6)}",'
            f'"timeStamp":"{pick(956_000_000, 1_046_000_000)}","uid":"{pick(1, 6000)}"}}\n'
        ).encode()


def readings(count: int) -> Iterator[bytes]:
    pick = random.Random(1).randrange
    for _ in range(count):
        yield f"{pick(1900, 2025)},station{pick(1000)},{pick(-500, 500) / 10}\n".encode()


def sort_records(count: int) -> Iterator[bytes]:
    """Lines of 100 bytes, all of them random, so that nothing repeats or compresses."""
    source = random.Random(1)
    for _ in range(count):
        yield base64.b64encode(source.randbytes(75))[:99] + b"\n"


def records(bench: Bench) -> None:
    """Jobs over generated records, 4 mappers, 2 reducers, trace on"""
    for job, about, source in [
        ("movie-keys", "1 million ratings", bench.kept("ratings.jsonl", ratings(10**6))),
        ("max-temperature", "5 million lines", bench.kept("readings.csv", readings(5 * 10**6))),
    ]:
        [timing] = bench.measure(bench.job(job, source, *TASKS))
        bench.job_row(f"{job}, {about}", timing)


def total_sort(bench: Bench) -> None:
    """Sorting 1 GB of 100-byte lines, 2 reducers, trace on. Both may use 400 MiB"""
    source = bench.kept("sort-records.txt", sort_records(10**7))
    ours = bench.job("total-sort", source, "--reducers", "2")
    target = bench.scratch / "sorted.txt"
    flags = [f"--parallel={bench.threads}", "-S", "400M", "-T", str(bench.scratch)]
    timing, peer = bench.measure(
        ours, Program(["sort", *flags, "-o", target, source], target), runs=3
    )
    parts = sorted(ours.output.glob("part-*"))
    if digest(chain.from_iterable(part.open("rb") for part in parts)) != digest(target.open("rb")):
        raise BenchError("total-sort and sort disagree")
    bench.row("LC_ALL=C sort", peer, "the outputs agree")
    bench.job_row("total-sort", timing)
    bench.ratio("speed against sort", peer.seconds / timing.seconds, least=2)
