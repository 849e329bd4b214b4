"""Follows docs/install.md, moves the copies that it gives, and uses them with nothing else at hand.

usage: archive_test.py BUILD

Hiding the checkout would take root's rights. So PATH is empty, and the dynamic loader reports every
library that any process loads.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from shown_commands import run_page
from stand_in import SOURCE

BUILD = Path(sys.argv.pop(1))
# The C library; and libOpenGL, which GLFW takes if there is one, and else our libGL.
OF_THE_SYSTEM = re.compile(r"ld-|lib(c|m|dl|rt|pthread|util|OpenGL)\.so")
WHERE_IS_PYTHON = """import csv, decimal, json, sqlite3, statistics, sys
def map(offset, line):
    yield "prefix", sys.prefix
"""


class Copies(unittest.TestCase):
    home: Path
    unpacked: Path
    installed: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        run_page(SOURCE / "docs/install.md", BUILD, cls.home)
        shutil.rmtree(cls.home / "scenarios")  # the copies must find their own
        cls.unpacked = next(cls.home.glob("mrscope-*/")).rename(cls.home / "my 课程, moved")
        cls.installed = (cls.home / "apps/mrscope").rename(cls.home / "installed, moved")

    def use(self, copy: Path, *words: str | Path, status: int = 0) -> str:
        """Returns all that it printed."""
        with tempfile.TemporaryDirectory() as logs:
            loader = {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": f"{logs}/log"}
            ended = subprocess.run(
                [copy / "bin/mrscope", *words],
                cwd=self.home,
                env={"HOME": str(self.home), "PATH": logs} | loader,
                capture_output=True,
                text=True,
            )
            log = "".join(file.read_text(encoding="utf-8") for file in Path(logs).iterdir())
        self.assertEqual(ended.returncode, status, ended.stderr)
        self.assertFalse(os.environ["CONDA_ENVIRONMENT"] in log, "it looked in the environment")
        loaded = {Path(path).resolve() for path in re.findall(r"calling init: (/.*)", log)}
        self.assertTrue(loaded)
        outside = {path for path in loaded if not path.is_relative_to(copy)}
        self.assertFalse({path for path in outside if not OF_THE_SYSTEM.match(path.name)})
        return ended.stdout + ended.stderr

    def test_wordcount(self) -> None:
        self.use(self.unpacked, "run", "wordcount", "words.txt", "counts")
        counts = (self.home / "counts/part-r-00000").read_text()
        self.assertEqual(counts, "be\t2\nnot\t1\nor\t1\nto\t2\n")

    def test_a_table_load(self) -> None:
        ratings = "scenarios/inputs/ratings.jsonl"
        self.use(self.unpacked, "run", "movie-bulkload", ratings, "movies", "--regions", "3")
        self.assertRegex(self.use(self.unpacked, "table", "count", "movies", "movie_22"), r"^20\b")

    def test_all_its_lessons_and_scenarios_hold(self) -> None:
        self.assertIn(" 0 failed", self.use(self.unpacked, "check", self.unpacked / "share"))

    def test_a_job_file_runs_on_its_own_python(self) -> None:
        (self.home / "where.py").write_text(WHERE_IS_PYTHON)
        for copy in (self.unpacked, self.installed):
            self.use(copy, "run", "where.py", "words.txt", "where", "--overwrite")
            first = (self.home / "where/part-r-00000").read_text(encoding="utf-8").splitlines()[0]
            self.assertEqual(first, f"prefix\t{copy}/lib/mrscope")

    def test_a_lesson_with_a_job_file_gives_its_handout(self) -> None:
        self.use(self.unpacked, "render", "mean", "--size", "640x360", "-o", "mean.html")
        self.assertIn("data:image/png", (self.home / "mean.html").read_text(encoding="utf-8"))

    def test_it_draws_in_chinese_as_the_build_does(self) -> None:
        self.use(self.unpacked, "run", "wordcount", "words.txt", "drawn")
        words = ["render", str(self.home / "drawn"), "--language", "zh", "--size", "640x360", "-o"]
        subprocess.run([BUILD / "bin/mrscope", *words, self.home / "built.png"], check=True)
        for copy in (self.unpacked, self.installed):
            self.assertEqual(self.use(copy, *words, "copy.png"), "copy.png\n")
            pictures = {(self.home / name).read_bytes() for name in ("built.png", "copy.png")}
            self.assertEqual(len(pictures), 1)

    def test_a_film_asks_for_ffmpeg(self) -> None:
        demo = self.unpacked / "share/mrscope/scenarios/demo.toml"
        said = self.use(self.unpacked, "render", demo, "-o", "film.gif", status=1)
        self.assertIn("needs ffmpeg", said)

    def test_the_window_opens(self) -> None:
        if not (shutil.which("Xvfb") and (xdotool := shutil.which("xdotool"))):
            self.skipTest("Xvfb and xdotool are not installed")
        server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x720x24"]
        screen = self.enterContext(subprocess.Popen(server, stdout=subprocess.PIPE, text=True))
        self.addCleanup(screen.terminate)
        assert screen.stdout
        desktop = {"HOME": str(self.home), "DISPLAY": f":{screen.stdout.readline().strip()}"}
        view: list[str | Path] = [self.unpacked / "bin/mrscope", "view", "1"]
        window = self.enterContext(subprocess.Popen(view, env=desktop))
        self.addCleanup(window.kill)
        search = [xdotool, "search", "--sync", "--onlyvisible", "--class", "^mrscope$"]
        subprocess.run(search, env=desktop, check=True, capture_output=True, timeout=120)
        window.terminate()
        self.assertEqual(window.wait(), 0)

    def test_the_archive_has_licences_and_no_link_to_the_outside(self) -> None:
        licences = self.unpacked / "share/doc/mrscope/licences"
        for package in ("python", "imgui", "font-ttf-noto-cjk", "libllvm23", "libstdcxx"):
            self.assertTrue(any((licences / package).iterdir()), package)
        for path in self.unpacked.rglob("*"):
            self.assertTrue(path.resolve(strict=True).is_relative_to(self.unpacked), path)


if __name__ == "__main__":
    unittest.main()
