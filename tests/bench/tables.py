"""Ratings into a table, by bulk load and by Puts, beside DuckDB."""

import subprocess
from pathlib import Path

from harness import Bench, BenchError, Program, Timing, digest
from other_jobs import ratings

# What the memstores of a load by Puts may hold together.
MEMSTORES_MIB = 256


def duckdb_load(bench: Bench, source: Path) -> Program:
    database = bench.scratch / "ratings.duckdb"
    query = f"""
        SET threads = {bench.threads};
        CREATE TABLE movie_22 AS
        SELECT lpad(movie, 5, '0') || '_' || "timeStamp" AS row_key,
               movie, "timeStamp", uid, rate::DOUBLE AS rate
        FROM read_json('{str(source).replace("'", "''")}', format = 'newline_delimited',
            columns = {{movie: 'VARCHAR', rate: 'VARCHAR', "timeStamp": 'VARCHAR', uid: 'VARCHAR'}})
        ORDER BY row_key;"""
    return Program(["duckdb", database, "-c", query], database)


def cells_digest(bench: Bench, load: Program, rows: int) -> str:
    """Of a table's cells without their timestamps, once it is known to have all rows."""
    words = [str(word) for word in (bench.mrscope, "table", "count", load.output, "movie_22")]
    if (counted := subprocess.check_output(words, text=True)) != f"{rows} row(s)\n":
        raise BenchError(f"{load.output} has {counted.strip()}, not {rows}")
    words[2] = "scan"
    with subprocess.Popen([*words, "--format", "csv"], stdout=subprocess.PIPE) as scan:
        fields = (line.split(b",", 3) for line in scan.stdout or [])
        return digest(b",".join((row, column, value)) for row, column, _, value in fields)


def loads(bench: Bench, source: Path, *flags: str) -> tuple[Program, Program]:
    return (
        bench.job("movie-bulkload", source, *flags, output="bulk"),
        bench.job("movie-load", source, *flags, output="puts"),
    )


def compare_loads(bench: Bench, about: str, bulk: Timing, puts: Timing, remark: str) -> None:
    bench.job_row(f"bulk load, {about}", bulk, remark)
    bench.job_row(
        f"Puts, {about}",
        puts,
        f"{puts.seconds / bulk.seconds:.2f} of bulk load",
        buffer_mib=100 + MEMSTORES_MIB / bench.threads,
    )
    bench.require(puts.seconds <= 3 * bulk.seconds, f"Puts, {about}: at most 3 times bulk load")


def million(bench: Bench) -> None:
    """Table loads of 1 million ratings, trace on"""
    source = bench.kept("ratings.jsonl", ratings(10**6))
    default = loads(bench, source)
    cut = loads(bench, source, "--regions", "4", "--reducers", "4")
    peer, *ours = bench.measure(duckdb_load(bench, source), *default, *cut)
    if cells_digest(bench, cut[0], 10**6) != cells_digest(bench, cut[1], 10**6):
        raise BenchError("Puts and bulk load gave different cells")
    bench.row("DuckDB", peer)
    for about, (bulk, puts) in [("1 region", ours[:2]), ("4 regions", ours[2:])]:
        compare_loads(bench, about, bulk, puts, f"{bulk.seconds / peer.seconds:.2f} of DuckDB")
        bench.require(bulk.seconds <= peer.seconds, f"bulk load, {about}: no slower than DuckDB")


def ten_million(bench: Bench) -> None:
    """Table loads of 10 million ratings beside 1 million, 4 regions, trace on"""
    flags = ("--regions", "4", "--reducers", "4")
    small = loads(bench, bench.kept("ratings.jsonl", ratings(10**6)), *flags)
    large = loads(bench, bench.kept("ratings-10m.jsonl", ratings(10**7)), *flags)
    timings = bench.measure(*small, *large, runs=min(bench.runs, 3))
    compare_loads(bench, "1 million", timings[0], timings[1], "")
    compare_loads(bench, "10 million", timings[2], timings[3], "")
    for way, few, many in zip(("bulk load", "Puts"), timings[:2], timings[2:], strict=True):
        print(f"  {way}: 10 million take {many.seconds / few.seconds:.1f} times as long")
        bench.require(many.seconds <= 12 * few.seconds, f"{way}: 10 million in 12 times as long")
