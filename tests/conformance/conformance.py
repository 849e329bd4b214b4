"""Checks mrscope against real Hadoop and HBase. `./run conformance` runs it."""

import argparse
import shutil
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

import mini_cluster
import random_cases
import real_hbase
from cases import Answer, Case, scratch_folder
from jvm import BUILD, DRIVER, ROOT, Mismatch, serve, write_driver

Arguments = argparse.Namespace


def reached(answer: Answer) -> dict[str, bool]:
    """What a case turned out to exercise."""
    counters, spills = answer.figures["counters"], answer.figures["spills_per_map"]
    return {
        "several maps": len(spills) > 1,
        "several spills in a map": max(spills) > 1,
        "over 10 spills in a map": max(spills) > 10,
        "a combiner": counters.get("COMBINE_INPUT_RECORDS", 0) > 0,
        "no reducers": "REDUCE_INPUT_RECORDS" not in counters,
    }


def compare_random(make: Callable[[Random, Path], Case], count: int, arguments: Arguments) -> None:
    coverage: Counter[str] = Counter()
    seeds = range(arguments.seed, arguments.seed + (arguments.cases or count))
    failed = 0
    with scratch_folder() as scratch, serve(DRIVER, scratch) as hadoop:
        for seed in seeds:
            with scratch_folder() as folder:
                try:
                    coverage.update(reached(make(Random(seed), folder).compare(hadoop)))
                except Mismatch as mismatch:
                    failed += 1
                    kept = BUILD / "mismatches" / f"{make.__name__}-{seed}"
                    shutil.copytree(folder, kept, dirs_exist_ok=True)
                    print(f"  seed {seed}: {mismatch}\n    kept in {kept}", flush=True)
    print(f"  {len(seeds) - failed} of {len(seeds)} cases match")
    print("  of those, " + ", ".join(f"{n} had {what}" for what, n in coverage.items()))
    if failed:
        raise Mismatch(f"{failed} do not")


def jobs(arguments: Arguments) -> None:
    """Built-in jobs and their Java twins, on random input and settings"""
    compare_random(random_cases.job_case, 400, arguments)


def streaming(arguments: Arguments) -> None:
    """mrscope stream and Hadoop Streaming, on random input and settings"""
    compare_random(random_cases.streaming_case, 300, arguments)


def goldens(_: Arguments) -> None:
    """The golden cases, run on Hadoop again"""
    cases = [Case(path.parent) for path in sorted(ROOT.glob("tests/golden/*/case.json"))]
    with scratch_folder() as scratch, serve(DRIVER, scratch) as hadoop:
        for case in cases:
            try:
                case.check_golden(hadoop)
            except Mismatch as mismatch:
                raise Mismatch(f"{case.folder.name}: {mismatch}") from None
    print(f"  all {len(cases)} are what Hadoop gives")


def hbase(_: Arguments) -> None:
    """HFiles, to and from a running HBase"""
    real_hbase.check()


def submit(_: Arguments) -> None:
    """mrscope submit, on HDFS and YARN with two worker nodes"""
    mini_cluster.check()


# A section is a function whose docstring is its heading.
SECTIONS: dict[str, Callable[[Arguments], None]] = {
    "goldens": goldens,
    "jobs": jobs,
    "streaming": streaming,
    "hbase": hbase,
    "submit": submit,
}


def parse_arguments() -> Arguments:
    parser = argparse.ArgumentParser(prog="./run conformance", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--cases", type=int, metavar="N", help="random cases in each section")
    parser.add_argument("--seed", type=int, default=1, help="of the first of them (default: 1)")
    parser.add_argument("--record", type=Path, nargs="+", metavar="CASE", help="record goldens")
    parser.add_argument("--driver", action="store_true", help="only build the Hadoop driver")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]}. There are {', '.join(SECTIONS)}")
    if arguments.cases is not None and arguments.cases < 1:
        parser.error("--cases is 1 or more")
    return arguments


def check(arguments: Arguments) -> int:
    failed = []
    for name in arguments.sections or SECTIONS:
        print(SECTIONS[name].__doc__, flush=True)
        try:
            SECTIONS[name](arguments)
        except Mismatch as mismatch:
            print(f"  FAILED: {mismatch}", flush=True)
            failed.append(name)
    print(f"Failed: {', '.join(failed)}" if failed else "Everything matches.")
    return 1 if failed else 0


def main() -> int:
    arguments = parse_arguments()
    BUILD.mkdir(parents=True, exist_ok=True)
    if arguments.driver:
        print(write_driver())
    elif arguments.record:
        with scratch_folder() as scratch, serve(DRIVER, scratch) as hadoop:
            for folder in arguments.record:
                Case(folder).record(hadoop)
                print(f"Recorded {folder}")
    else:
        return check(arguments)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Mismatch, OSError) as problem:
        sys.exit(f"error: {problem}")
    except KeyboardInterrupt:
        sys.exit(1)
