import re


def map(offset: int, line: str):
    for word in re.findall(r"\w+", line):
        yield word, 1


def reduce(word: str, ones: list[int]):
    yield word, sum(ones)
