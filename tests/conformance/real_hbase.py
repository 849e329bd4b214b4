"""HFiles go both ways between mrscope and a running HBase."""

import json
import shutil
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import texts
from cases import scratch_folder
from jvm import MRSCOPE, Mismatch, Program, Server, expect, loopback_flags, run, serve
from ports import only_loopback

Cells = list[dict[str, Any]]

OPENED = ["java.io", "java.nio", "sun.nio.ch", "java.lang", "java.lang.reflect", "java.util"]
OPENED += ["java.util.concurrent", "jdk.internal.ref", "jdk.internal.misc", "sun.net.dns"]
SMALL_BLOCKS = ["-D", "hbase.mapreduce.hfileoutputformat.blocksize=1KB"]


def expect_cells(what: str, ours: Cells, theirs: Cells) -> None:
    if not ours:
        raise Mismatch(f"{what}: there are no cells to compare")
    for our_cell, their_cell in zip(ours, theirs, strict=False):
        expect(what, our_cell, their_cell)
    expect(f"{what}, cells", len(ours), len(theirs))


def undated(cells: Cells) -> Cells:
    return [cell | {"timestamp": 0} for cell in cells]


class Tables:
    """A table has the same name in mrscope's store and in HBase."""

    def __init__(self, hbase: Server, folder: Path) -> None:
        self.hbase, self.folder, self.store = hbase, folder, folder / "store"
        self.random = Random(1)

    def write(self, name: str, lines: list[str]) -> Path:
        (self.folder / name).write_text("\n".join(lines), "utf-8")
        return self.folder / name

    def load(self, job: str, source: Path, table: str, *flags: str) -> None:
        run(MRSCOPE, "run", job, source, self.store, "--table", table, *flags)

    def scan(self, table: str, *flags: str) -> Cells:
        words = ["table", "scan", str(self.store), table, "--format", "jsonl", "--versions", "9"]
        return [json.loads(line) for line in run(MRSCOPE, *words, *flags).splitlines()]

    def to_hbase(self, table: str, files: Path) -> str:
        expect("the loader's exit status", 0, self.hbase("bulkload", table, files))
        cells = self.scan(table)
        expect_cells("a scan", cells, self.hbase("scan", table))

        rows = list(dict.fromkeys(cell["row"] for cell in cells))
        chosen = {rows[0], rows[-1], *self.random.sample(rows, min(len(rows), 2000))}
        newest = {(cell["row"], cell["column"]): cell for cell in reversed(cells)}
        wanted = [cell for cell in reversed(newest.values()) if cell["row"] in chosen]
        asked = [name for row in rows if row in chosen for name in (row, row + r"\x00")]
        expect_cells("point reads", wanted, self.hbase("get", table, *asked))

        start, stop = rows[len(rows) // 3], rows[len(rows) // 2]
        ours = self.scan(table, "--start", start, "--stop", stop)
        expect_cells("a range scan", ours, self.hbase("scan", table, start, stop))
        regions = self.hbase("regions", table)
        return f"{len(cells):,} cells in {regions} regions, and {len(asked):,} point reads"

    def as_written(self, table: str) -> Path:
        """HBase's loader moves files, so it gets copies."""
        return Path(shutil.copytree(self.store / "tables" / table / "data", self.folder / table))

    def exported(self, table: str) -> Path:
        run(MRSCOPE, "table", "export", self.store, table, self.folder / table)
        return self.folder / table

    def from_hbase(self, table: str, family: str) -> str:
        self.hbase("flush", table)
        files = self.folder / table / family
        files.mkdir(parents=True)
        for file in (self.folder / "hbase/data/default" / table).glob(f"*/{family}/[0-9a-f]*"):
            shutil.copy(file, files)
        run(MRSCOPE, "table", "bulkload", self.store, table, files.parent, "--versions", "2")
        cells = self.scan(table)
        expect_cells("a scan", cells, self.hbase("scan", table))
        return f"{len(cells):,} cells of {len(list(files.iterdir()))} files"


def check_bulk_loads(tables: Tables, ratings: Path, words: Path) -> None:
    tables.load("movie-bulkload", ratings, "bulk", "--regions", "4")
    print("  movie-bulkload, into a new table:", tables.to_hbase("bulk", tables.as_written("bulk")))

    tables.load("movie-bulkload", ratings, "recut", "--regions", "2", *SMALL_BLOCKS)
    tables.hbase("create", "recut", "cf", "00700", "01500_978", "03000")
    print("  the same, into other regions:", tables.to_hbase("recut", tables.as_written("recut")))

    flushes = ["-D", "hbase.hregion.memstore.flush.size=64KB"]
    tables.load("wordcount-table", words, "words", "--versions", "2", "--regions", "3", *flushes)
    for _ in range(2):
        tables.load("wordcount-table", words, "words", "--append", *flushes)
    tables.hbase("create", "words", "content", "VERSIONS=2")
    print("  an export, with two versions:", tables.to_hbase("words", tables.exported("words")))


def check_flushes(tables: Tables, ratings: Path, words: Path) -> None:
    tables.hbase("create", "movies", "cf", "02000")
    tables.hbase("run", "movies", "movie-load", ratings)
    print("  movie-load's twin, flushed by HBase:", tables.from_hbase("movies", "cf"))
    tables.load("movie-load", ratings, "our_movies")
    expect_cells("movie-load", undated(tables.scan("our_movies")), undated(tables.scan("movies")))

    attributes = ["COMPRESSION=GZ", "BLOCKSIZE=1024", "BLOOMFILTER=ROWCOL", "VERSIONS=2"]
    tables.hbase("create", "counts", "content", *attributes)
    tables.hbase("run", "counts", "wordcount-table", words)
    tables.load("wordcount-table", words, "our_counts")
    cells = tables.hbase("scan", "counts")
    expect_cells("wordcount-table", undated(tables.scan("our_counts")), undated(cells))
    tables.hbase("flush", "counts")
    tables.hbase("run", "counts", "wordcount-table", words)
    for number, cell in enumerate(tables.random.sample(cells, 40)):
        column = cell["column"].split(":") if number % 2 else []
        tables.hbase("delete", "counts", cell["row"], *column)
    flushed = tables.from_hbase("counts", "content")
    print("  wordcount-table's twin, with gzip, two versions and deletes:", flushed)


def check() -> None:
    random = Random(1)
    flags = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED]
    program = Program("RealHBase", "hadoop,hbase")
    with (
        scratch_folder() as folder,
        serve(program, folder, [*flags, *loopback_flags()]) as hbase,
        only_loopback(hbase.process.pid),
    ):
        tables = Tables(hbase, folder)
        lines = texts.ratings(random, movies=4000, seconds=50)
        ratings = tables.write("ratings.jsonl", list(islice(lines, 50_000)))
        prose = [line for _ in range(12) for line in islice(texts.prose(random), 300)]
        words = tables.write("words.txt", prose)
        check_bulk_loads(tables, ratings, words)
        check_flushes(tables, ratings, words)
