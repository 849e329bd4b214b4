"""Students' own code: Python job files, Streaming beside a Unix pipeline, and shake."""

import os
import sys
from pathlib import Path

import corpus
from harness import Bench, BenchError, Program, digest_by_key

# Job files and scripts are to run on the same Python.
os.environ["MRSCOPE_PYTHON"] = sys.executable
os.environ.pop("PYTHONUNBUFFERED", None)  # or system calls would be all that is measured

LEAST_RATIO = 1.5
MOST_RERUN_SECONDS = 0.3
MOST_SHAKE_SECONDS = 10

MAPPER = """
import sys
for line in sys.stdin:
    for word in line.split():
        sys.stdout.write(word + "\\t1\\n")
"""

REDUCER = """
import sys
current, total = None, 0
for line in sys.stdin:
    word, count = line.split("\\t")
    if word != current:
        if current is not None:
            sys.stdout.write(f"{current}\\t{total}\\n")
        current, total = word, 0
    total += int(count)
if current is not None:
    sys.stdout.write(f"{current}\\t{total}\\n")
"""

# It has no combiner, as the scripts have none.
JOB = """
def map(offset, line):
    for word in line.split():
        yield word, 1

def reduce(word, counts):
    yield word, sum(counts)
"""


def write(bench: Bench, name: str, text: str) -> Path:
    path = bench.scratch / name
    path.write_text(text)
    return path


def streaming_flags(bench: Bench, source: Path) -> list[str]:
    mapper = f"'{sys.executable}' '{write(bench, 'map.py', MAPPER)}'"
    reducer = f"'{sys.executable}' '{write(bench, 'reduce.py', REDUCER)}'"
    return ["-input", str(source), "-mapper", mapper, "-reducer", reducer]


def hundred_megabytes(bench: Bench) -> None:
    """WordCount of 100 MB in Python, no combiner, 4 mappers, 2 reducers"""
    source = corpus.text(bench, "100mb.txt")
    flags = streaming_flags(bench, source)
    tasks = ["--mappers", "4", "--reducers", "2"]
    piped, streamed = bench.scratch / "piped.tsv", bench.scratch / "streamed"
    pipeline = f'{flags[3]} < "$0" | LC_ALL=C sort | {flags[5]} > "$1"'
    threads = ["--threads", str(bench.threads)]
    programs = [
        Program(["sh", "-c", pipeline, source, piped], piped),
        Program([bench.mrscope, "stream", *flags, "-output", streamed, *tasks, *threads], streamed),
        bench.job(str(write(bench, "job.py", JOB)), source, *tasks),
    ]
    pipe, stream, job = bench.measure(*programs, runs=min(bench.runs, 3))

    # sort orders whole lines, so its words may come in another order than the keys' own.
    by_word = bench.scratch / "by-word.tsv"
    bench.measure(Program(["sort", "-t", "\t", "-k1,1", "-o", by_word, piped], by_word), runs=1)
    if len({digest_by_key(path) for path in (by_word, streamed, programs[2].output)}) != 1:
        raise BenchError("the pipeline, Streaming and the job file count differently")

    ratio = pipe.seconds / stream.seconds
    bench.row("mapper | LC_ALL=C sort | reducer", pipe, "all outputs agree")
    bench.row("mrscope stream, the same scripts", stream, f"{ratio:.2f} times as fast")
    bench.row(
        "mrscope run job.py", job, f"{stream.seconds / job.seconds:.2f} times as fast as that"
    )
    bench.require(ratio >= LEAST_RATIO, f"Streaming {LEAST_RATIO} times as fast as the pipeline")
    bench.require(job.seconds <= stream.seconds, "a job file no slower than Streaming")


def classroom(bench: Bench) -> None:
    """Python on classroom input: 200 lines of 8 words"""
    words = [f"word{number * number % 97}" for number in range(1600)]
    lines = [" ".join(words[start : start + 8]) + "\n" for start in range(0, len(words), 8)]
    source = write(bench, "class.txt", "".join(lines))
    job = write(bench, "job.py", JOB + "combine = reduce\n")
    flags = streaming_flags(bench, source)
    nothing = bench.scratch / "nothing"
    wrong = write(bench, "wrong.py", JOB + "def combine(word, counts): yield word, len(counts)\n")
    saved = bench.scratch / "shaken.toml"
    must_find_it = '"$0" shake "$1" "$2" --save "$3"; test -f "$3"'

    [rerun] = bench.measure(bench.job(str(job), source, "--mappers", "3", "--reducers", "3"))
    bench.row("a job file, 3 maps and 3 reducers", rerun)
    bench.require(rerun.seconds < MOST_RERUN_SECONDS, "a Python job runs again within 300 ms")
    shakes = {
        "shake, a right job file": Program([bench.mrscope, "shake", job, source], nothing),
        "shake, a wrong one, with shrinking": Program(
            ["sh", "-c", must_find_it, bench.mrscope, wrong, source, saved], saved
        ),
        "shake, Streaming scripts": Program(
            [bench.mrscope, "shake", *flags, "-combiner", flags[5]], nothing
        ),
    }
    for name, timing in zip(shakes, bench.measure(*shakes.values()), strict=True):
        bench.row(name, timing)
        bench.require(timing.seconds < MOST_SHAKE_SECONDS, f"{name}: under 10 s")
