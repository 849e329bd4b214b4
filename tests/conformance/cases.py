"""One job on both engines. A case is a folder in the format of tests/golden/README.md."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jvm import MRSCOPE, Mismatch, Server, run

FIGURES = ("splits", "spills_per_map", "counters", "job_counters")


@dataclass
class Answer:
    figures: dict[str, Any]
    parts: dict[str, bytes]

    @staticmethod
    def of(report: dict[str, Any], out: Path) -> "Answer":
        parts = {path.name: path.read_bytes() for path in sorted(out.glob("part-*"))}
        return Answer({name: report[name] for name in FIGURES if name in report}, parts)

    def differences(self, hadoop: "Answer") -> list[str]:
        found = []
        for name, theirs in hadoop.figures.items():
            ours = self.figures[name]
            pairs = {name: (ours, theirs)}
            if isinstance(theirs, dict):
                pairs = {key: (ours.get(key), theirs.get(key)) for key in ours | theirs}
            found += [f"{key} is {a}, Hadoop has {b}" for key, (a, b) in pairs.items() if a != b]
        names = sorted(self.parts | hadoop.parts)
        found += [f"{x} differs" for x in names if self.parts.get(x) != hadoop.parts.get(x)]
        return [line[:300] for line in found]


class Case:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.fields: dict[str, Any] = json.loads((folder / "case.json").read_text("utf-8"))

    @staticmethod
    def write(folder: Path, job: str, args: list[str], inputs: list[str]) -> "Case":
        fields = {"job": job, "args": args, "inputs": inputs}
        (folder / "case.json").write_text(json.dumps(fields, indent=1))
        return Case(folder)

    def words(self, out: Path) -> list[str]:
        job, args = self.fields["job"], self.fields["args"]
        inputs = [str((self.folder / name).resolve()) for name in self.fields["inputs"]]
        if job == "stream":
            return [job, *args, "-input", ",".join(inputs), "-output", str(out)]
        return ["run", job, *args, *inputs, str(out)]

    def on_mrscope(self) -> Answer:
        with scratch_folder() as scratch:
            report = scratch / "report.json"
            run(MRSCOPE, *self.words(scratch / "out"), "--report", report, cwd=scratch)
            return Answer.of(json.loads(report.read_text("utf-8")), scratch / "out")

    def on_hadoop(self, hadoop: Server, ours: Answer) -> Answer:
        with scratch_folder() as scratch:
            words = self.words(scratch / "out")
            if self.fields["job"] == "total-sort":
                (scratch / "boundaries").write_bytes(boundaries_of(ours))
                words += ["--boundaries", str(scratch / "boundaries")]
            return Answer.of(hadoop(*words), scratch / "out")

    def compare(self, hadoop: Server) -> Answer:
        """The answer that both give."""
        ours = self.on_mrscope()
        if found := ours.differences(self.on_hadoop(hadoop, ours)):
            raise Mismatch("; ".join(found))
        return ours

    def check_golden(self, hadoop: Server) -> None:
        """Whether Hadoop still gives what the case records."""
        recorded = Answer.of(self.fields, self.folder / "expected")
        fresh = self.on_hadoop(hadoop, recorded)
        if "unstable" in self.fields:
            kept = recorded.figures["counters"]
            fresh.figures["counters"] = {name: fresh.figures["counters"][name] for name in kept}
        if found := fresh.differences(recorded):
            raise Mismatch("; ".join(found))

    def record(self, hadoop: Server) -> None:
        """Makes the case a golden one, if three runs of Hadoop agree."""
        ours = self.on_mrscope() if self.fields["job"] == "total-sort" else Answer({}, {})
        first, *others = (self.on_hadoop(hadoop, ours) for _ in range(3))
        if found := [line for other in others for line in other.differences(first)]:
            raise Mismatch(f"Hadoop does not agree with itself: {found[0]}")
        text = json.dumps(self.fields | first.figures, indent=1, ensure_ascii=False)
        (self.folder / "case.json").write_text(text + "\n", "utf-8")
        shutil.rmtree(self.folder / "expected", ignore_errors=True)
        (self.folder / "expected").mkdir()
        for name, contents in first.parts.items():
            (self.folder / "expected" / name).write_bytes(contents)


def boundaries_of(sort: Answer) -> bytes:
    """Hadoop leaves the sampling to the job, so it is given the ranges that mrscope chose."""
    later = list(sort.parts.values())[1:]
    past_all_keys = [f"\U0010ffff{number:05}".encode() for number in range(len(later))]
    firsts = [part.split(b"\n")[0] or past for part, past in zip(later, past_all_keys, strict=True)]
    return b"".join(line + b"\n" for line in firsts)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="mrscope-conformance-") as folder:
        yield Path(folder).resolve()
