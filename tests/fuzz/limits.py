"""Runs mrscope at and past each stated limit, under a cap on memory and on processor time."""

import gzip
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

MIB = 1 << 20
MEMORY_CAP = 4096 * MIB
SECONDS_AT_A_LIMIT = 300
SECONDS_TO_REFUSE = 5

# What is limited, a command at the limit, and one past it. OUT is a new folder each time.
WORDS = "run wordcount words OUT"
CASES = [
    ("a line", "run wordcount line OUT", "run wordcount longer OUT"),
    ("a line, in gzip", "run wordcount line.gz OUT", "run wordcount endless.gz OUT"),
    ("maps", f"{WORDS} --mappers 100000", f"{WORDS} --mappers 100001"),
    ("maps, by split size", "", f"{WORDS} -D mapred.max.split.size=1"),
    ("reducers", f"{WORDS} --reducers 10000", f"{WORDS} --reducers 10001"),
    (
        "fetches",
        f"{WORDS} --mappers 1000 --reducers 10000",
        f"{WORDS} --mappers 1001 --reducers 10000",
    ),
    (
        "spills times reducers",
        "run wordcount few OUT --buffer 64 --reducers 10000",
        f"{WORDS} --buffer 64 --reducers 10000",
    ),
    ("threads", f"{WORDS} --mappers 256 --threads 256", f"{WORDS} --threads 257"),
    ("a real cluster's slots", f"{WORDS} --mappers 256 --nodes 128", f"{WORDS} --nodes 20000"),
    ("the sort buffer", f"{WORDS} --buffer 2047MB", f"{WORDS} --buffer 2048MB"),
    (
        "attempts",
        "run wordcount few OUT --fail map:0x99 -D mapreduce.map.maxattempts=100",
        "run wordcount few OUT -D mapreduce.map.maxattempts=101",
    ),
    ("slowing", "run wordcount few OUT --slow 0:100", "run wordcount few OUT --slow 0:101"),
    (
        "regions",
        "run wordcount-table words OUT --regions 10000",
        "run wordcount-table words OUT --regions 10001",
    ),
    ("nesting in JSON", "run movie-keys deep OUT", "run movie-keys deeper OUT"),
    ("a row key", "run movie-load row OUT", "run movie-load longer-row OUT"),
    ("simulated nodes and slots", "simulate largest.toml", "simulate nodes.toml"),
    ("simulated slots", "", "simulate slots.toml"),
    ("simulated time", "", "simulate slow.toml"),
    ("a job history", "", "trace export large.jhist"),
    ("a scenario or job file", "", "run large.py few OUT"),
]


def write_inputs() -> None:
    def rating(stamp: str = "1", extra: str = "0") -> str:
        return f'{{"movie":"1","rate":"5","timeStamp":"{stamp}","uid":"1","extra":{extra}}}\n'

    def simulation(nodes: int, slots: int, more: str = "") -> str:
        return (
            f"mappers = 100000\nreducers = 10000\nnodes = {nodes}\nslots = {slots}\n"
            f'[simulate]\ninput = "1TB"\n{more}'
        )

    texts = {
        "words": "".join(f"word{number:06}\n" for number in range(120_000)),
        "few": "a\n" * 200,
        "line": "x" * (64 * MIB) + "\n",
        "longer": "x" * (64 * MIB + 1) + "\n",
        "large.py": "#" * (64 * MIB + 1),
        "deep": rating(extra="[" * 1022 + "]" * 1022),
        "deeper": rating(extra="[" * 1_000_000 + "]" * 1_000_000),
        "row": rating(stamp="1" * 32_750),
        "longer-row": rating(stamp="1" * 32_768),
        "largest.toml": simulation(20_000, 10),
        "nodes.toml": simulation(20_001, 1),
        "slots.toml": simulation(20_000, 11),
        "slow.toml": simulation(20_000, 10, 'map_rate = "1B/s"'),
    }
    for name, text in texts.items():
        Path(name).write_text(text)
    Path("line.gz").write_bytes(gzip.compress(Path("line").read_bytes(), 1))
    Path("endless.gz").write_bytes(gzip.compress(b"x" * (64 * MIB), 1) * 100)
    with Path("large.jhist").open("wb") as history:
        history.truncate(1024 * MIB + 1)


def attempt(program: Path, command: str, is_past: bool) -> bool:
    """Prints what it took. Past a limit, it must fail and say so; at one, it must work."""

    def cap() -> None:
        seconds = SECONDS_TO_REFUSE if is_past else SECONDS_AT_A_LIMIT
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    with tempfile.TemporaryDirectory(dir=".") as folder, Path("said").open("w+b") as said:
        arguments = command.replace("OUT", f"{folder}/out").split()
        child = subprocess.Popen([program, *arguments], stdout=said, stderr=said, preexec_fn=cap)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        said.seek(0)
        message = said.read().decode(errors="replace")
    names_limit = any(word in message for word in ("limit", "from 1 to 100"))
    holds = child.returncode in (1, 2) and names_limit if is_past else child.returncode == 0
    print(
        f"  {'ok  ' if holds else 'FAIL'} {'past' if is_past else 'at  '} "
        f"{usage.ru_utime + usage.ru_stime:6.2f} s {usage.ru_maxrss // 1024:5} MiB  {command}",
        flush=True,
    )
    if not holds:
        print(f"exit status {child.returncode}: {message[-600:]}")
    return holds


def main() -> int:
    program = Path(sys.argv[1]).resolve()
    results = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # In a process of its own, since a child's peak memory starts from its parent's.
        if os.fork() == 0:
            write_inputs()
            os._exit(0)
        os.wait()
        for name, *commands in CASES:
            print(name)
            for is_past, command in zip((False, True), commands, strict=True):
                if command:
                    results.append(attempt(program, command, is_past))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
