"""WordCount beside Hadoop and DuckDB, which must arrive at the same words and counts."""

import corpus
from harness import Bench
from peers import check_agreement, duckdb, hadoop

TASKS = ("--mappers", "4", "--reducers", "2")
COMBINERS = ("--combiner", "--no-combiner")


def eleven_lines(bench: Bench) -> None:
    """WordCount of eleven lines"""
    source = bench.scratch / "eleven.txt"
    source.write_text("1 2 1 a b a v c c c c ".replace(" ", "\n"))
    programs = bench.job("wordcount", source), hadoop(bench, source, 1)
    ours, theirs = bench.measure(*programs)
    check_agreement(*programs)
    bench.row("Hadoop", theirs)
    bench.row("mrscope", ours)
    bench.ratio("speed against Hadoop", theirs.seconds / ours.seconds, least=60)


def hundred_megabytes(bench: Bench) -> None:
    """WordCount of 100 MB, 4 mappers, 2 reducers"""
    source = corpus.text(bench, "100mb.txt")
    duck = duckdb(bench, source)
    for combiner, least in zip(COMBINERS, (3, 2), strict=True):
        ours = [
            bench.job("wordcount", source, *TASKS, combiner, *flags, output=f"out{number}")
            for number, flags in enumerate([(), ("--no-trace",), ("--threads", "1")])
        ]
        java = hadoop(bench, source, 4, "--reducers", "2", combiner)
        # Hadoop takes half a minute, so each of its runs stands beside several of the others.
        [java_time], (duck_time, traced, untraced, alone) = bench.interleave([java], [duck, *ours])
        check_agreement(duck, java, *ours)
        print(f"  {combiner}; all outputs agree")
        bench.row("Hadoop", java_time)
        bench.row("DuckDB", duck_time)
        bench.job_row("mrscope", traced)
        bench.job_row("mrscope, no trace", untraced)
        bench.job_row("mrscope, 1 thread", alone)
        bench.ratio(f"{combiner}: against Hadoop", java_time.seconds / traced.seconds, least=25)
        bench.ratio(f"{combiner}: against DuckDB", duck_time.seconds / traced.seconds, least=least)
        share = 100 * (1 - untraced.seconds / traced.seconds)
        bench.ratio(f"{combiner}: the trace's share in %", share, most=10)
        bench.ratio(f"{combiner}: 2 threads against 1", alone.seconds / traced.seconds, least=1.8)


def gigabyte(bench: Bench) -> None:
    """WordCount of 1 GB and of a tenth of it, 4 mappers, 2 reducers"""
    source = corpus.text(bench, "1gb.txt")
    duck = duckdb(bench, source, longest_line=16_000_000)
    whole = [bench.job("wordcount", source, *TASKS, flag, output=flag[2:]) for flag in COMBINERS]
    tenth = [bench.job("wordcount", corpus.tenth(bench), *TASKS, flag) for flag in COMBINERS]
    duck_time, *timings = bench.measure(duck, *whole, *tenth, runs=3)
    check_agreement(duck, *whole)
    bench.row("DuckDB, 1 GB", duck_time, "all outputs agree")
    for flag, large, small in zip(COMBINERS, timings[:2], timings[2:], strict=True):
        ratio = duck_time.seconds / large.seconds
        bench.job_row(f"mrscope {flag}, 1 GB", large, f"{ratio:.2f} times as fast")
        bench.job_row(f"mrscope {flag}, 100 MB", small)
        bench.ratio(f"{flag}: time for ten times the input", large.seconds / small.seconds, most=11)


def tokenizers(bench: Bench) -> None:
    """The time of wordcount-regex and wordcount-lower against wordcount's, with the combiner"""
    jobs = ("wordcount", "wordcount-regex", "wordcount-lower")
    for name, source in (
        ("English", corpus.text(bench, "100mb.txt")),
        ("accented", corpus.language(bench, "accented")),
        ("Chinese", corpus.language(bench, "chinese")),
    ):
        programs = [bench.job(job, source, *TASKS, "--combiner") for job in jobs]
        _, (plain, *others) = bench.interleave([], programs)
        bench.job_row(f"wordcount, {source.stat().st_size / 1e6:.0f} MB {name}", plain)
        for job, timing in zip(jobs[1:], others, strict=True):
            bench.ratio(f"{job}, {name}", timing.seconds / plain.seconds, most=1.3)
