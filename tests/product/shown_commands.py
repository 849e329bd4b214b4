"""Runs each command that a page of the manual shows, in a folder with the files that it names.

usage: shown_commands.py BUILD PAGE

A command is a line of a code block that is marked `sh` or not marked. Words after a wide gap are a
comment. It must exit with 0, or as its comment says: "# exits with 1". stand_in.py has the rule for
those that cannot be run in full.
A synopsis, such as `mrscope run JOB IN... OUT`, is left to manual_test.py.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from stand_in import NO_DISPLAY, SOURCE

PLACEHOLDER = re.compile(r"(?<= )\[?(?:JOB|IN|OUT|FILE|TRACE|SCENARIO|ARGS|SOURCE)\b")
SAMPLES = {
    "words.txt": "to be or\nnot to be\n",
    "book.txt": "to be or\nnot to be\n",
    "books/one.txt": "to be or\nnot to be\n",
    "map.py": "#!/usr/bin/env python3\nimport sys\n"
    "for word in sys.stdin.read().split():\n    print(word, 1, sep='\\t')\n",
    "reduce.py": "#!/usr/bin/env python3\nimport itertools, sys\n"
    "for word, pairs in itertools.groupby(map(str.split, sys.stdin), lambda pair: pair[0]):\n"
    "    print(word, sum(int(count) for _, count in pairs), sep='\\t')\n",
    "assignment.toml": 'job = "mean.py"\ntext = "oslo 1"\nexpect.output = { oslo = "1.0" }\n',
    "checks/one.toml": 'job = "../mean.py"\ntext = "oslo 1"\nexpect.output = { oslo = "1.0" }\n',
}
COPIES = {
    "README.md": "README.md",
    "mean.py": "scenarios/syllabus/mean.py",
    "submissions/a/mean.py": "scenarios/syllabus/mean.py",
    "readings.txt": "scenarios/syllabus/inputs/readings.txt",
    "job.jhist": "tests/core/external/histories/wordcount-binary.jhist",
    "job_1798786854012_0001.jhist": "tests/core/external/histories/wordcount-binary.jhist",
}
# A page's first block in one of these languages is the file that its commands speak of.
SHOWN_FILES = {"toml": "mine.toml", "cpp": "lengths.cpp", "cmake": "CMakeLists.txt"}
# A block that only reads one of these finds it there.
EARLIER_RESULTS = {
    "out": "mrscope run wordcount words.txt out",
    "store": "mrscope run movie-load scenarios/inputs/ratings.jsonl store",
}


def code_blocks(page: Path) -> list[tuple[str, str]]:
    """The language and the text of each."""
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands_in(language: str, block: str) -> list[str]:
    lines = block.replace("\\\n", " ").splitlines()
    if not (language == "sh" or (not language and re.match(r"mrscope |\./run", block))):
        return []
    commented = [re.sub(r" {3,}(?=\w)", "  # ", line.strip()) for line in lines]
    return [line for line in commented if line and not PLACEHOLDER.search(line.split(" #")[0])]


def furnish(folder: Path, build: Path, page: Path) -> dict[str, str]:
    """Returns the environment of a user who works in that folder, with no display."""
    stand_in = f"#!/bin/sh\nexec {shlex.join([sys.executable, '-B'])} " + shlex.join(
        [str(Path(__file__).with_name("stand_in.py")), str(build)]
    )
    files = SAMPLES | {name: (SOURCE / path).read_bytes() for name, path in COPIES.items()}
    for program in ("run", "mrscope/run", "tools/mrscope", "tools/hadoop", "tools/hbase"):
        files[program] = f'{stand_in} {Path(program).name} "$@"\n'
    for language, text in reversed(code_blocks(page)):
        if language in SHOWN_FILES:
            files[SHOWN_FILES[language]] = text
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        (folder / name).chmod(0o755)
    shutil.copytree(SOURCE / "scenarios", folder / "scenarios")
    (folder / "docs").mkdir()

    conda = Path(os.environ["CONDA_ENVIRONMENT"])
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_")
    return {name: value for name, value in os.environ.items() if not name.startswith(hidden)} | {
        "HOME": str(folder),
        "PATH": os.pathsep.join([str(folder / "tools"), str(conda / "bin"), os.environ["PATH"]]),
        "MRSCOPE_ENV": str(conda.parent),
        "PREFIX": str(build),
    }


def run_shell(command: str, folder: Path, environment: dict[str, str]) -> None:
    print("$", command, flush=True)
    stated = re.search(r"#.*exits with (\d)", command)
    ended = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", command],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    lacks_only_a_display = command.endswith("/mrscope view") and NO_DISPLAY in ended.stderr
    if ended.returncode != (int(stated[1]) if stated else 0) and not lacks_only_a_display:
        sys.exit(f"{ended.stdout}{ended.stderr}That exited with {ended.returncode}.")


def run_page(page: Path, build: Path, folder: Path) -> int:
    """Returns how many commands it has."""
    environment = furnish(folder, build, page)
    blocks = [commands_in(*block) for block in code_blocks(page)]
    for commands in blocks:
        for name, maker in EARLIER_RESULTS.items():
            shutil.rmtree(folder / name, ignore_errors=True)
            uses = [line for line in commands if name in line.split(" #")[0].split()]
            if uses and not re.search(r" (run|stream|submit) |^build/", uses[0]):
                run_shell(maker, folder, environment)
        for command in commands:
            run_shell(command, folder, environment)
    return sum(map(len, blocks))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        count = run_page(SOURCE / sys.argv[2], Path(sys.argv[1]), Path(scratch))
    sys.exit(0 if count > 0 else "The page has no command to run.")
