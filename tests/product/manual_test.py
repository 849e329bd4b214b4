"""Holds what the manual names against the tree and the built program.

usage: manual_test.py BUILD
"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

from stand_in import SOURCE

MRSCOPE = Path(sys.argv.pop(1), "bin", "mrscope")
PAGES = {
    page: page.read_text(encoding="utf-8")
    for page in [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
}


def offered(*words: str) -> list[str]:
    return subprocess.check_output([MRSCOPE, "--complete", *words], text=True).split()


def subcommands(*words: str) -> list[str]:
    names = offered(*words, "")
    return [] if ":files" in names else names


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Manual(unittest.TestCase):
    def test_each_link_leads_somewhere(self) -> None:
        for page, text in PAGES.items():
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_each_page(self) -> None:
        listed = set(re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", PAGES[SOURCE / "README.md"], re.M))
        self.assertEqual(listed, {page.name for page in SOURCE.glob("docs/*.md")})

    def test_each_path_is_in_the_tree(self) -> None:
        for page, text in PAGES.items():
            for path in re.findall(r"`((?:core|gui|assets|scenarios|tests)/[\w./-]*)`", text):
                with self.subTest(page=page.name, path=path):
                    self.assertTrue((SOURCE / path).exists())

    def test_the_reading_names_code_that_is_where_it_says(self) -> None:
        places = re.findall(r"\[`([\w:]+)`\]\(\.\./(.*?)\)", PAGES[SOURCE / "docs/reading.md"])
        self.assertTrue(places)
        for name, path in places:
            with self.subTest(name=name, path=path):
                code = (SOURCE / path).read_text(encoding="utf-8")
                for part in name.split("::"):
                    self.assertTrue(re.search(rf"\b{part}\b", code))

    def test_commands_in_prose_and_synopses_have_the_flags_that_they_show(self) -> None:
        for page, text in PAGES.items():
            for line in re.findall(r"(?:^|`)mrscope ([a-z][^`#\n]*)", text, re.M):
                words = line.split()
                if line.startswith(("and ", "runs ")):  # a sentence
                    continue
                with self.subTest(page=page.name, command=line):
                    self.assertIn(words[0], subcommands())
                    flags = set(re.findall(r"(?<![\w-])--[a-z-]+", line))
                    self.assertLessEqual(flags, set(offered(*words[:2], "--")))

    def test_each_command_and_flag_is_in_the_manual(self) -> None:
        manual = "\n".join(PAGES.values())
        for name in subcommands():
            with self.subTest(command=name):
                self.assertTrue(f"| `{name}" in PAGES[SOURCE / "docs/commands.md"])
            for command in [[name, inner] for inner in subcommands(name)] or [[name]]:
                for flag in offered(*command, "--"):
                    with self.subTest(command=command, flag=flag):
                        self.assertTrue(re.search(rf"{flag}(?![\w-])", manual))


if __name__ == "__main__":
    unittest.main()
