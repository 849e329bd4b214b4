"""Measures mrscope's speed and memory beside its peers. `./run bench` runs it."""

import argparse
import resource
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import cluster
import other_jobs
import own_jobs
import shapes
import tables
import window
import wordcount
from harness import Bench, BenchError

BUILD = Path(__file__).resolve().parents[2] / "build"

# A section is a function whose docstring is its heading.
SECTIONS: dict[str, Callable[[Bench], None]] = {
    "toy": wordcount.eleven_lines,
    "100mb": wordcount.hundred_megabytes,
    "1gb": wordcount.gigabyte,
    "tokenizers": wordcount.tokenizers,
    "sort": other_jobs.total_sort,
    "jobs": other_jobs.records,
    "shapes": shapes.hard_keys,
    "tasks": shapes.many_tasks,
    "cluster": cluster.real_cluster,
    "simulate": cluster.sort_experiment,
    "predict": cluster.prediction,
    "window": window.frames,
    "trace": window.trace_commands,
    "tables": tables.million,
    "tables-10m": tables.ten_million,
    "python": own_jobs.hundred_megabytes,
    "classroom": own_jobs.classroom,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--runs", type=int, default=5, help="runs for each median (default: 5)")
    parser.add_argument("--threads", type=int, default=2, help="for every program (default: 2)")
    parser.add_argument("--corpus", type=Path, help="a text file to use in place of Debian's text")
    parser.add_argument("--tuning", action="store_true", help="use the text that is for tuning")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]}. There are {', '.join(SECTIONS)}")
    if min(arguments.runs, arguments.threads) < 1:
        parser.error("--runs and --threads are 1 or more")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))
    folder = BUILD / "bench"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        bench = Bench(
            mrscope=BUILD / "bin" / "mrscope",
            folder=folder,
            scratch=Path(scratch),
            runs=arguments.runs,
            threads=arguments.threads,
            corpus=arguments.corpus,
            is_tuning=arguments.tuning,
        )
        print(f"Median time and peak memory of the whole process, on {bench.threads} threads")
        try:
            for name in arguments.sections or SECTIONS:
                print(f"\n{SECTIONS[name].__doc__}", flush=True)
                SECTIONS[name](bench)
        except (BenchError, OSError) as problem:
            print(f"error: {problem}", file=sys.stderr)
            return 1
    print("\nMissed: " + "; ".join(bench.misses) if bench.misses else "\nEvery target is met.")
    return 1 if bench.misses else 0


if __name__ == "__main__":
    sys.exit(main())
