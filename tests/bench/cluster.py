"""Real clusters and simulated ones: how fast they run, and how well the simulator predicts."""

import json
import statistics
from pathlib import Path

import corpus
import window
from harness import Bench, Program, run_once
from peers import ROOT, check_agreement

EXPERIMENT = ROOT / "scenarios" / "sort-experiment"
PAPER_SECONDS = {"normal": 891, "no-backups": 1283, "killed-workers": 933}


def simulated_seconds(bench: Bench, scenario: Path, *flags: str) -> float:
    report = bench.scratch / "simulated.json"
    run_once(bench.command("simulate", scenario, "--no-trace", "--report", report, *flags))
    with report.open() as lines:  # it is too large to hold; see run_once
        return next(
            float(line.split(":")[1].strip(" ,\n")) for line in lines if '"seconds"' in line
        )


def warm(program: Program) -> float:
    """The seconds of a second run. The first may wait for the disk, or for a host's memory."""
    run_once(program)
    return run_once(program).seconds


def real_cluster(bench: Bench) -> None:
    """WordCount on 4 nodes, 8 mappers, 2 reducers, combiner on"""
    flags = ("--mappers", "8", "--reducers", "2", "--combiner")
    for size, source in (
        ("10 kB", window.page(bench)),
        ("100 MB", corpus.text(bench, "100mb.txt")),
    ):
        ways = {"no cluster": (), "4 nodes": ("--nodes", "4"), "chaos": ("--chaos", "1")}
        programs = [bench.job("wordcount", source, *flags, *ways[way], output=way) for way in ways]
        for way, timing in zip(ways, bench.measure(*programs), strict=True):
            bench.row(f"{size}, {way}", timing)
        check_agreement(*programs)


def sort_experiment(bench: Bench) -> None:
    """The paper's sort experiment: the simulator's own time, and its answers over 9 seeds"""
    trace = bench.scratch / "sort.mrt"
    for name, paper in PAPER_SECONDS.items():
        scenario = EXPERIMENT / f"{name}.toml"
        [timing] = bench.measure(bench.command("simulate", scenario, "--trace", trace), runs=3)
        seeds = (f"mrscope.sample.seed={seed}" for seed in range(1, 10))
        answers = [simulated_seconds(bench, scenario, "-D", seed) for seed in seeds]
        spread = (
            f"{min(answers):.0f} to {max(answers):.0f}, median {statistics.median(answers):.0f}"
        )
        bench.row(name, timing, f"gives {answers[0]:.0f} s ({spread}); the paper has {paper}")
        bench.require(timing.seconds < 2 and timing.peak_mib < 500, f"{name}: 2 s and 500 MiB")
    window.time_window(bench, "its trace in the window, in ms", trace)


def prediction(bench: Bench) -> None:
    """Time on 1 GB as simulated from the trace of a tenth of it, against the real time"""
    whole, tenth = corpus.text(bench, "1gb.txt"), corpus.tenth(bench)
    scenario = bench.scratch / "scaled.toml"
    source = json.dumps(str(bench.scratch / "tenth"))
    scenario.write_text(f"[simulate]\nfrom_trace = {source}\ninput = {whole.stat().st_size}\n")
    for job, *flags in (
        ("wordcount", "--combiner"),
        ("wordcount", "--no-combiner"),
        ("total-sort",),
    ):
        errors: dict[str, list[tuple[float, float]]] = {"1": [], "2": []}
        for _ in range(min(bench.runs, 3)):
            for threads, pairs in errors.items():
                shape = ("--reducers", "2", "--threads", threads)
                warm(bench.job(job, tenth, *shape, *flags, output="tenth"))
                predicted = simulated_seconds(bench, scenario, *shape)
                pairs.append((predicted, warm(bench.job(job, whole, *shape, *flags))))
        for threads, pairs in errors.items():
            predicted, real = map(statistics.median, zip(*pairs, strict=True))
            name = f"{' '.join([job, *flags])}, threads: {threads}"
            print(f"  {name:<46}{predicted:8.2f} s for {real:.2f} s  {predicted / real - 1:+.0%}")
            bench.require(abs(predicted / real - 1) <= 0.2, f"{name}: predicted within 20%")
