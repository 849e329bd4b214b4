"""For each word, the files that hold it."""

import os
import re

import mrscope


def map(offset, line):
    for word in re.findall(r"\w+", line.lower()):
        yield word, os.path.basename(mrscope.input_file)


def combine(word, files):
    for file in sorted(set(files)):
        yield word, file


def reduce(word, files):
    yield word, ",".join(sorted(set(files)))
