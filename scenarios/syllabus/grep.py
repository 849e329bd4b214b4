"""Keeps the lines that match a pattern. No line needs any other, so there is no reducer."""

import re

import mrscope

PATTERN = re.compile(mrscope.property("grep.pattern", "ERROR"))


def map(offset, line):
    if PATTERN.search(line):
        yield line, None
