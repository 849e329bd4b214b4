"""Fetches the jars, compiles our Java, and talks to it."""

import hashlib
import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = ROOT / "build" / "conformance"
MRSCOPE = Path(os.environ.get("MRSCOPE_PROGRAM", ROOT / "build" / "bin" / "mrscope"))

# For many short jobs on few cores, the optimising compiler costs more than it gains.
THRIFTY = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


class Mismatch(Exception):
    """mrscope and the real thing differ, or one of them failed."""


def run(*words: str | Path, **options: Any) -> str:
    """A program's stdout. A failure is a Mismatch."""
    ended = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=1800, **options)
    if ended.returncode != 0:
        said = (ended.stdout + ended.stderr)[-3000:]
        raise Mismatch(f"{Path(words[0]).name} exited with {ended.returncode}: {said}")
    return str(ended.stdout)


def expect(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise Mismatch(f"{what}: mrscope has {str(ours)[:400]}, against {str(theirs)[:400]}")


@dataclass(frozen=True)
class Program:
    """A main class of ours, and the profiles of pom.xml that list its jars."""

    main: str
    profiles: str

    @property
    def folder(self) -> Path:
        return BUILD / self.main

    def jars(self) -> str:
        pom = HERE / "pom.xml"
        digest = hashlib.sha256(pom.read_bytes()).hexdigest()[:12]
        listing = BUILD / f"{self.profiles}-{digest}.classpath"
        if not listing.exists() or not all(map(os.path.exists, listing.read_text().split(":"))):
            print(f"Fetching the jars of {self.main}...", flush=True)
            goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
            run(
                "mvn",
                "-B",
                "-q",
                "-f",
                pom,
                "-P",
                self.profiles,
                goal,
                f"-Dmdep.outputFile={listing}",
            )
        return listing.read_text()

    def class_path(self) -> str:
        """Compiles what the main class needs, unless no source has changed."""
        jars = self.jars()
        folders = [HERE / "java", ROOT / "core" / "jobs" / "java"]
        sources = [path.read_bytes() for folder in folders for path in sorted(folder.iterdir())]
        stamp = self.folder / hashlib.sha256(b"".join([jars.encode(), *sources])).hexdigest()
        if not stamp.exists():
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir(parents=True)
            flags = ["-encoding", "UTF-8", "-proc:none", "-implicit:class", "-cp", jars]
            flags += ["-sourcepath", ":".join(map(str, folders)), "-d", str(self.folder)]
            run("javac", *flags, HERE / "java" / f"{self.main}.java")
            shutil.copy(HERE / "java" / "log4j.properties", self.folder)
            stamp.touch()
        return f"{self.folder}:{jars}"

    def command(self, *flags: str) -> list[str]:
        return [java(), "-Dfile.encoding=UTF-8", *flags, "-cp", self.class_path(), self.main]


DRIVER = Program("Driver", "hadoop")


def java() -> str:
    return os.path.realpath(shutil.which("java") or "java")


def write_script(path: Path, text: str) -> Path:
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def write_driver() -> Path:
    """A command that runs one job on Hadoop's local runner, with no watching."""
    return write_script(BUILD / "hadoop-driver", f'exec {shlex.join(DRIVER.command())} "$@"')


def loopback_flags() -> list[str]:
    """With these, a JVM listens on 127.0.0.1 alone. See Loopback.java."""
    agent = Program("Loopback", "loopback")
    agent.class_path()
    manifest = agent.folder / "manifest"
    manifest.write_text(
        "Premain-Class: Loopback\nCan-Redefine-Classes: true\nClass-Path: javassist.jar\n"
    )
    shutil.copy(agent.jars(), agent.folder / "javassist.jar")
    run("jar", "cfm", "loopback.jar", manifest, "Loopback.class", cwd=agent.folder)
    return [f"-javaagent:{agent.folder / 'loopback.jar'}", "-Djava.net.preferIPv4Stack=true"]


class Server:
    """A JVM that runs one command after another. See Command.java."""

    def __init__(self, process: "subprocess.Popen[str]", log: Path) -> None:
        self.process, self.log = process, log

    def __call__(self, *words: str | Path) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps([str(word) for word in words]), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline() or '{"error": "the JVM ended"}')
        if "error" in answer:
            raise Mismatch(f"{answer['error']} (see {self.log})")
        return answer["result"]


@contextmanager
def serve(program: Program, scratch: Path, flags: Sequence[str] = ()) -> Iterator[Server]:
    """All that the JVM writes goes to `scratch`, but for its log."""
    log = BUILD / f"{program.main}.log"
    places = [f"-D{name}={scratch}" for name in ("java.io.tmpdir", "hadoop.tmp.dir")]
    with log.open("w") as errors:
        process = subprocess.Popen(
            [*program.command(*THRIFTY, *places, *flags), "serve"],
            cwd=scratch,
            env={**os.environ, "LC_ALL": "C.UTF-8", "JAVA_HOME": str(Path(java()).parents[1])},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            encoding="utf-8",
        )
    try:
        yield Server(process, log)
    finally:
        try:
            process.communicate(timeout=90)  # the end of its stdin stops it
        finally:
            process.kill()
