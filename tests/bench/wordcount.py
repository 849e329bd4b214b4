"""WordCount beside DuckDB, which must arrive at the same words and counts."""

import shutil
from pathlib import Path

import corpus
from harness import Bench, BenchError, Program, digest_by_key

LEAST_RATIO = 1.5
MOST_TOY_SECONDS = 0.050
TASKS = ("--mappers", "4", "--reducers", "2")

# Without buffer_size, DuckDB reads this file on one core and takes three times as long.
QUERY = """
SET threads = {threads};
COPY (
  SELECT w, count(*) FROM (
    SELECT unnest(string_split(
      replace(replace(replace(line, chr(9), ' '), chr(12), ' '), chr(13), ' '), ' ')) AS w
    FROM read_csv({source}, columns = {{'line': 'VARCHAR'}}, delim = E'\\x01', quote = '',
      escape = '', header = false, auto_detect = false, strict_mode = false, new_line = '\\n',
      buffer_size = 8000000))
  WHERE w <> '' GROUP BY w ORDER BY w
) TO {output} (FORMAT csv, DELIMITER E'\\t', HEADER false, QUOTE '', ESCAPE '');
"""


def sql_text(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def duckdb(bench: Bench, source: Path) -> Program:
    if not shutil.which("duckdb"):
        raise BenchError("duckdb is not on PATH. `./run bench` installs it")
    output = bench.scratch / "duckdb.tsv"
    query = QUERY.format(threads=bench.threads, source=sql_text(source), output=sql_text(output))
    return Program(["duckdb", "-c", query], output)


def race(bench: Bench, source: Path, variants: dict[str, list[str]], runs: int) -> list[float]:
    """Returns how many times as fast as DuckDB each variant is."""
    peer = duckdb(bench, source)
    ours = [
        bench.job("wordcount", source, *TASKS, *flags, output=f"out{number}")
        for number, flags in enumerate(variants.values())
    ]
    peer_timing, *timings = bench.measure(peer, *ours, runs=runs)
    if len({digest_by_key(program.output) for program in (peer, *ours)}) != 1:
        raise BenchError(f"mrscope and DuckDB count {source} differently")
    with peer.output.open("rb") as lines:
        distinct = sum(1 for _ in lines)
    bench.row("DuckDB", peer_timing, f"{distinct:,} distinct words; all outputs agree")
    ratios = [peer_timing.seconds / timing.seconds for timing in timings]
    for name, timing, ratio in zip(variants, timings, ratios, strict=True):
        bench.job_row(name, timing, f"{ratio:.2f} times as fast")
    return ratios


def hundred_megabytes(bench: Bench) -> None:
    """WordCount of 100 MB, 4 mappers, 2 reducers"""
    variants = {
        "mrscope, combiner, trace": ["--combiner"],
        "mrscope, combiner, no trace": ["--combiner", "--no-trace"],
        "mrscope, no combiner, trace": ["--no-combiner"],
    }
    ratio, *_ = race(bench, corpus.text(bench, "100mb.txt"), variants, bench.runs)
    bench.require(ratio >= LEAST_RATIO, f"at least {LEAST_RATIO} times as fast as DuckDB")


def gigabyte(bench: Bench) -> None:
    """WordCount of 1 GB, 4 mappers, 2 reducers"""
    variants = {
        "mrscope, combiner, trace": ["--combiner"],
        "mrscope, no combiner, trace": ["--no-combiner"],
    }
    race(bench, corpus.text(bench, "1gb.txt"), variants, min(bench.runs, 3))


def eleven_lines(bench: Bench) -> None:
    """WordCount of eleven lines"""
    source = bench.scratch / "eleven.txt"
    source.write_text("1 2 1 a b a v c c c c ".replace(" ", "\n"))
    [timing] = bench.measure(bench.job("wordcount", source), runs=5 * bench.runs)
    print(f"  {'mrscope, whole process':<46}{timing.seconds * 1000:8.1f} ms")
    bench.require(timing.seconds < MOST_TOY_SECONDS, "the eleven lines in under 50 ms")
