"""`mrscope submit` on HDFS and YARN with two worker nodes."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import texts
from cases import Answer, scratch_folder
from jvm import (
    BUILD,
    MRSCOPE,
    ROOT,
    THRIFTY,
    Mismatch,
    Program,
    expect,
    java,
    loopback_flags,
    run,
    serve,
    write_script,
)
from ports import only_loopback

CLUSTER = Program("MiniCluster", "hadoop,cluster")

# What the commands of a Hadoop installation start. Maven has the classes, but not those scripts.
HADOOP = """command=$1; shift
case $command in
  jar) main=org.apache.hadoop.util.RunJar ;;
  fs) main=org.apache.hadoop.fs.FsShell ;;
  job) main=org.apache.hadoop.mapred.JobClient ;;
  logs) main=org.apache.hadoop.yarn.client.cli.LogsCLI ;;
esac
unset LD_LIBRARY_PATH
exec {java} $main "$@"
"""
CLIENT_LOG = """log4j.rootLogger=INFO, stderr
log4j.appender.stderr=org.apache.log4j.ConsoleAppender
log4j.appender.stderr.target=System.err
log4j.appender.stderr.layout=org.apache.log4j.PatternLayout
log4j.appender.stderr.layout.ConversionPattern=%d{ISO8601} %p %c{2}: %m%n
"""
HISTORIES = BUILD / "histories"
SAME_COUNTERS = ["MAP_INPUT_RECORDS", "MAP_OUTPUT_RECORDS", "REDUCE_OUTPUT_RECORDS"]


def cluster_properties(jvm_flags: list[str]) -> list[str]:
    task_flags = " ".join([*THRIFTY, "-Xmx256m", *jvm_flags])
    properties = {
        "mapreduce.framework.name": "yarn",
        "yarn.app.mapreduce.am.staging-dir": "/staging",
        "yarn.app.mapreduce.am.command-opts": task_flags,
        "mapreduce.map.java.opts": task_flags,
        "mapreduce.reduce.java.opts": task_flags,
        # Each node has room for two containers.
        "yarn.minicluster.yarn.nodemanager.resource.memory-mb": 2048,
        "yarn.app.mapreduce.am.resource.mb": 1024,
        "yarn.scheduler.capacity.maximum-am-resource-percent": 1,
        "yarn.nodemanager.disk-health-checker.enable": "false",
        "yarn.log-aggregation-enable": "true",
        "mapreduce.task.io.sort.mb": 16,
        "mapreduce.map.maxattempts": 2,
    }
    return [f"{name}={value}" for name, value in properties.items()]


class Cluster:
    """A client's installation, and a folder whose files are on HDFS under the same names."""

    def __init__(self, folder: Path, jvm_flags: list[str]) -> None:
        self.home, self.work = folder / "hadoop", folder / "work"
        tools = self.home / "share/hadoop/tools/lib"
        for made in (tools, self.home / "bin", self.home / "etc", self.work):
            made.mkdir(parents=True)
        (self.home / "etc/log4j.properties").write_text(CLIENT_LOG)
        jars = CLUSTER.jars().split(":")
        shutil.copy(next(jar for jar in jars if "/hadoop-streaming-" in jar), tools)
        flags = [*THRIFTY, *jvm_flags, f"-Djava.io.tmpdir={folder}"]
        start = shlex.join([java(), *flags, "-cp", ":".join([str(self.home / "etc"), *jars])])
        for name in ("hadoop", "yarn"):
            write_script(self.home / "bin" / name, HADOOP.format(java=start))
        kept = {name: value for name, value in os.environ.items() if "HADOOP" not in name}
        self.environment = kept | {"PATH": f"{self.home / 'bin'}:{os.environ['PATH']}"}
        self.jobs = 0
        self.most_nodes = 0
        shutil.rmtree(HISTORIES, ignore_errors=True)
        HISTORIES.mkdir()

        # A real node lacks the folder of libraries that the build wrote into mrscope. So does this
        # copy, whose tasks can therefore run only with the libraries that it ships.
        libraries = f"{sys.prefix}/lib"
        program = MRSCOPE.read_bytes()
        if libraries.encode() not in program:
            raise Mismatch(f"{MRSCOPE} was not built with {libraries}")
        self.mrscope = self.home / "bin/mrscope"
        self.mrscope.write_bytes(
            program.replace(libraries.encode(), b"/" * len(libraries.encode()))
        )
        self.mrscope.chmod(0o755)
        self.environment["LD_LIBRARY_PATH"] = libraries

    def hadoop(self, *words: str) -> str:
        return run(self.home / "bin/hadoop", *words, cwd=self.work, env=self.environment)

    def start(self, *words: str) -> "subprocess.Popen[str]":
        self.jobs += 1
        command = [
            str(self.mrscope),
            "submit",
            *words,
            "--history",
            f"{HISTORIES}/{self.jobs}.jhist",
        ]
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            command, cwd=self.work, env=self.environment, encoding="utf-8", **pipes
        )

    def submit(self, status: int, *words: str, saying: str = "") -> None:
        with self.start(*words) as process:
            said = process.communicate(timeout=900)[1]
        if process.returncode != status or saying not in said:
            raise Mismatch(f"submit exited with {process.returncode}: {said[-3000:]}")

    def history(self, kind: str) -> list[dict[str, Any]]:
        """The last job's events of one type."""
        lines = run(MRSCOPE, "trace", "export", HISTORIES / f"{self.jobs}.jhist").splitlines()
        return [event for event in map(json.loads, lines) if event["type"] == kind]

    def compare(self, title: str, *words: str) -> None:
        """The words end with what goes before OUT."""
        out = f"out-{self.jobs}"
        self.submit(0, *words, out, saying="map 100%")
        self.hadoop("fs", "-get", out, f"cluster-{out}")
        local = ["stream" if "-mapper" in words else "run", *words, out, "--report", "report.json"]
        run(MRSCOPE, *local, cwd=self.work)
        report = json.loads((self.work / "report.json").read_text("utf-8"))
        here, there = (Answer.of({}, self.work / name) for name in (out, f"cluster-{out}"))
        if not any(here.parts.values()):
            raise Mismatch(f"{title} has no output to compare")
        expect(f"{title}, part files", [*here.parts.values()], [*there.parts.values()])

        counted = self.history("job_end")[0]["counters"]
        wanted = {name: report["counters"].get(name, 0) for name in SAME_COUNTERS}
        wanted |= report["job_counters"]
        found = {name: counted.get(name, 0) for name in wanted}
        expect(f"{title}, counters in the history", wanted, found)
        if "-mapper" in words:
            expect(f"{title}, maps", report["maps"], self.history("job")[0]["maps"])
        self.most_nodes = max(self.most_nodes, len(self.history("node")))
        print(f"  {title}: the same {len(here.parts)} part files and counters", flush=True)


def write_jobs(work: Path) -> None:
    random = Random(2)
    (work / "books").mkdir()
    for number, line_end in enumerate(["\n", "\r\n"]):
        lines = [line for _ in range(6) for line in islice(texts.prose(random), 60 + number * 20)]
        (work / f"books/{number}.txt").write_bytes(line_end.join(lines).encode())
    for name in ("map_side_join.py", "inputs/customers.csv", "inputs/orders.csv"):
        shutil.copy(ROOT / "scenarios/syllabus" / name, work)
    (work / "helper.py").write_text("def size(word):\n    return len(word) - 5\n")
    (work / "my job.py").write_text("""import helper
import mrscope

def map(offset, line):
    for word in line.split():
        mrscope.count("WORDS")
        yield (helper.size(word), mrscope.property("label")), offset / 2

def combine(key, halves):
    yield key, max(halves)

def partition(key, reducers):
    return abs(key[0]) % reducers

def reduce(key, halves):
    yield key, max(halves)
    yield key[0], None
""")
    (work / "wrong.py").write_text("def map(offset, line):\n    yield line, 1 / offset\n")
    write_script(work / "my map.sh", """awk -v by="$BY" '{ print $1 "\\t" NF by }'""")


def check_jobs(cluster: Cluster) -> None:
    cluster.compare("wordcount", "wordcount", "--reducers", "3", "--combiner", "books")
    cluster.compare("wordcount-lower", "wordcount-lower", "--reducers", "2", "books")
    as_json = ["-D", "mapreduce.jobhistory.jhist.format=json"]
    cluster.compare("wordcount-regex", "wordcount-regex", *as_json, "books/0.txt")
    label = ["-D", """label=it's "so" $HOME"""]
    cluster.compare("a Python job", "my job.py", "--reducers", "2", *label, "books")
    side = ["--files", "customers.csv", "--reducers", "0", "--mappers", "1"]
    cluster.compare("a map-only join", "map_side_join.py", *side, "orders.csv")
    scripts = ["-mapper", "my map.sh", "-reducer", "sh -c 'LC_ALL=C sort | uniq -c'"]
    flags = ["-cmdenv", "BY= and so on", "-numReduceTasks", "2", "-input", "books", "-output"]
    cluster.compare("Streaming scripts", *scripts, *flags)
    expect("nodes that one job ran on", cluster.most_nodes, 2)


def check_failures(cluster: Cluster) -> None:
    cluster.submit(2, "wordcount", "books", "out-0", saying="already exists")
    cluster.submit(2, "wordcount", "helper.py", "never", saying="hadoop fs -put helper.py")
    fails = ["wrong.py", "orders.csv", "failed", "--mappers", "1"]
    cluster.submit(1, *fails, saying="wrong.py:2: ZeroDivisionError")
    expect("its history", [each["outcome"] for each in cluster.history("attempt")], ["failed"] * 2)
    print("  an existing OUT, a missing IN and a failing job are each explained")

    with cluster.start("-input", "orders.csv", "-output", "slow", "-mapper", "sleep 600") as slow:
        assert slow.stderr
        next((line for line in slow.stderr if "map 0%" in line), None)
        slow.send_signal(signal.SIGINT)
        said = slow.communicate(timeout=300)[1]
    job = said.split()[-3]
    if "Job state: KILLED" not in cluster.hadoop("job", "-status", job):
        raise Mismatch(f"Ctrl-C left the job alive: {said}")
    print("  Ctrl-C kills the job")


def check() -> None:
    flags = ["--add-opens=java.base/java.lang=ALL-UNNAMED", *loopback_flags()]
    with (
        scratch_folder() as folder,
        serve(CLUSTER, folder, flags) as start,
        only_loopback(start.process.pid),
    ):
        cluster = Cluster(folder, flags)
        workers = start(cluster.home / "etc/core-site.xml", *cluster_properties(flags))
        expect("worker nodes", 2, workers)
        for name in ("mapred", "yarn"):
            shutil.copy(cluster.home / "etc/core-site.xml", cluster.home / f"etc/{name}-site.xml")
        write_jobs(cluster.work)
        cluster.hadoop("fs", "-mkdir", "-p", ".")
        cluster.hadoop("fs", "-put", "books", "orders.csv", ".")
        check_jobs(cluster)
        check_failures(cluster)
