"""Asks the completion script for Bash what it would offer.

usage: completion_test.py BUILD
"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from stand_in import SOURCE

MRSCOPE = Path(sys.argv.pop(1), "bin", "mrscope")
PRESS_TAB = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
_mrscope "$1" "${COMP_WORDS[COMP_CWORD]}"; printf '%s\\n' "${COMPREPLY[@]}" """


class Completion(unittest.TestCase):
    def test_offers(self) -> None:
        cases = {
            "s": {"stream", "submit", "shake", "simulate"},
            "table d": {"describe", "drop"},
            "run m": {"movie-keys", "movie-load", "movie-bulkload", "max-temperature", "my job.py"},
            "run --mappers 3 --combiner t": {"total-sort"},
            "run wordcount m": {"my job.py"},
            "run wordcount in out --re": {"--recursive", "--reducers", "--regions", "--report"}
            | {"--restart"},
            "run -D io.sort.f": {"io.sort.factor="},
            "run --trace m": {"my job.py"},
            "view hot-": {"hot-key", "hot-region"},
            "render out --theme ": {"dark", "light"},
            "render out --step m": {"map", "merge"},
            "render out --view t": {"task", "timeline", "table"},
        }
        script = SOURCE / "assets/install/completion.bash"
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "my job.py").touch()
            for typed, expected in cases.items():
                with self.subTest(typed):
                    offers = subprocess.check_output(
                        ["bash", "-c", PRESS_TAB, script, MRSCOPE, *typed.split(" ")],
                        cwd=folder,
                        text=True,
                    )
                    self.assertEqual(set(offers.splitlines()), expected)


if __name__ == "__main__":
    unittest.main()
