"""The other programs that count words: DuckDB, and Hadoop's local runner."""

import functools
import shutil
import subprocess
from pathlib import Path

from harness import Bench, BenchError, Program, digest_by_key

ROOT = Path(__file__).resolve().parents[2]

# Without buffer_size, DuckDB reads this file on one core and takes three times as long.
QUERY = """
SET threads = {threads};
COPY (
  SELECT w, count(*) FROM (
    SELECT unnest(string_split(
      replace(replace(replace(line, chr(9), ' '), chr(12), ' '), chr(13), ' '), ' ')) AS w
    FROM read_csv({source}, columns = {{'line': 'VARCHAR'}}, delim = E'\\x01', quote = '',
      escape = '', header = false, auto_detect = false, strict_mode = false, new_line = '\\n',
      buffer_size = {buffer}, max_line_size = {line}))
  WHERE w <> '' GROUP BY w ORDER BY w
) TO {output} (FORMAT csv, DELIMITER E'\\t', HEADER false, QUOTE '', ESCAPE '');
"""


def sql_text(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def duckdb(bench: Bench, source: Path, longest_line: int = 2_000_000) -> Program:
    if not shutil.which("duckdb"):
        raise BenchError("duckdb is not on PATH. `./run bench` installs it")
    output = bench.scratch / "duckdb.tsv"
    query = QUERY.format(
        threads=bench.threads,
        source=sql_text(source),
        output=sql_text(output),
        line=longest_line,
        buffer=4 * longest_line,
    )
    return Program(["duckdb", "-c", query], output)


@functools.cache
def hadoop_driver() -> str:
    """The conformance suite's own, which fetches Java and Hadoop if need be."""
    made = subprocess.run([ROOT / "run", "conformance", "--driver"], capture_output=True, text=True)
    if made.returncode != 0:
        raise BenchError(f"`./run conformance --driver` failed: {made.stderr[-500:]}")
    return made.stdout.splitlines()[-1]


def hadoop(bench: Bench, source: Path, maps: int, *flags: str) -> Program:
    output = bench.scratch / f"hadoop{''.join(flags)}"
    split = -(-source.stat().st_size // maps)
    words = [hadoop_driver(), "run", "wordcount", str(source), str(output), *flags]
    words += ["--threads", str(bench.threads)]
    return Program([*words, "-D", f"mapreduce.input.fileinputformat.split.maxsize={split}"], output)


def check_agreement(*programs: Program) -> None:
    if len({digest_by_key(program.output) for program in programs}) != 1:
        names = ", ".join(program.output.name for program in programs)
        raise BenchError(f"these outputs differ in their words or counts: {names}")
