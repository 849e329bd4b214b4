"""Stands for the programs that the manual calls, and runs as much of a command as a test can.

usage: stand_in.py BUILD PROGRAM WORD...

All is run in full, except:
  mrscope view                 gets as far as opening its window; `render` draws what its flags ask
  mrscope submit               gets --dry-run, since it needs a cluster
  ./run bench, conformance     only have their arguments parsed, since they take minutes or Java
  ./run build, test, lint ...  must be in that script's usage; they are how these tests are reached
  hadoop, hbase                are not ours; the conformance suite runs the real ones
"""

import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
NO_DISPLAY = "cannot open a window"


def view(program: Path, words: list[str]) -> int:
    ended = subprocess.run([program, "view", *words], capture_output=True, text=True)
    if NO_DISPLAY not in ended.stderr:
        sys.exit(f"It did not get as far as its window: {ended.stderr}")
    if any(word.startswith("--") for word in words):
        return subprocess.call([program, "render", *words, "-o", "view.png"])
    return 0


def mrscope(build: Path, words: list[str]) -> int:
    program = build / "bin" / "mrscope"
    if words[0] == "view":
        return view(program, words[1:])
    return subprocess.call([program, *words, *(["--dry-run"] if words[0] == "submit" else [])])


def run_script(build: Path, words: list[str]) -> int:
    verb = words[0] if words else "build"
    if verb in ("install", "archive"):
        return subprocess.call([SOURCE / "run", *words])
    if verb in ("bench", "conformance"):
        parse = f"import {verb}; {verb}.parse_arguments()"
        command = [sys.executable, "-B", "-c", parse, *words[1:]]
        return subprocess.call(command, cwd=SOURCE / "tests" / verb)
    usage = (SOURCE / "run").read_text(encoding="utf-8").split("\nset ")[0]
    return 0 if f"./run {verb} " in usage else mrscope(build, words)


if __name__ == "__main__":
    folder, name, *arguments = sys.argv[1:]
    if name in ("mrscope", "run"):
        sys.exit((mrscope if name == "mrscope" else run_script)(Path(folder), arguments))
