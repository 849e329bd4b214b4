"""Seeded random input files."""

import gzip
import json
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path
from random import Random

Lines = Callable[[Random], Iterator[str]]

ALPHABETS = [
    "ab",
    "abcdefghijklmnopqrstuvwxyz",
    "aAbBcCdDeE019_-.,'",
    "aeiAEIéÉßİıñÑøДжЯ",
    "ab中文字語한😀\u00a0\u3000",
    "αΑβΒσΣς",
]


def vocabulary(random: Random, alphabet: str) -> Callable[[int], list[str]]:
    """Gives words, of which a few are common and most are rare."""
    longest = random.choice([3, 8, 8, 20, 300])
    words = [
        "".join(random.choices(alphabet, k=random.randint(1, longest)))
        for _ in range(random.choice([3, 40, 500, 5000]))
    ]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    return lambda count: random.choices(words, cum_weights=weights, k=count)


def prose(random: Random) -> Iterator[str]:
    words = vocabulary(random, random.choice(ALPHABETS))
    gaps = random.choice([[" "], [" "], [" ", " ", " ", "  ", "\t", "\f", " \x0b"]])
    most = random.choice([1, 6, 15, 200])
    while True:
        gap = random.choice(gaps)
        yield gap.join(words(random.randint(0, most))) + random.choice(["", "", gap])


def ratings(random: Random, movies: int = 0, seconds: int = 0) -> Iterator[str]:
    movies = movies or random.choice([5, 4000, 200_000])
    seconds = seconds or random.choice([3, 1000, 10**8])
    bad = ["", "movie,rate", "{", "[1]", '{"movie":1}', '{"movie":1,"rate":"x","timeStamp":1}']
    for number in range(10**9):
        fields = {
            "movie": random.randint(1, movies),
            "rate": random.choice([1, 2, 3.5, 4, 5]),
            "timeStamp": 978_300_000 + random.randrange(seconds),
            "uid": random.randint(1, 6000),
        }
        as_text = {name: str(value) for name, value in fields.items()}
        is_bad = number % 40 == 39
        yield random.choice(bad) if is_bad else json.dumps(random.choice([fields, as_text]))


def temperatures(random: Random) -> Iterator[str]:
    stations = vocabulary(random, "abcdeøéÅ中")
    years = random.choice([1, 7, 120])
    for number in range(10**9):
        year, degrees = 1900 + random.randrange(years), random.randint(-400, 450) / 10
        bad = random.choice(["", "year,station,degrees", "1950,oslo"])
        yield bad if number % 40 == 39 else f"{year},{stations(1)[0]},{degrees}"


def rows(random: Random, separator: str, untidy: bool) -> Iterator[str]:
    """A word, a number, a word and a count. Untidy rows may lack some, or have an odd number."""
    words = vocabulary(random, random.choice(ALPHABETS).replace(".", "").replace(",", ""))
    forms = (
        ["{}", "{}", "{}"]
        + ["{:04}", "{}x"] * untidy
        + ([] if separator == "." else ["{}.5", "{}.25"])
    )
    while True:
        first, second = words(2)
        number = random.choice(forms).format(random.randint(-20, 120))
        fields = [first, number, second, str(random.randint(1, 9))]
        yield separator.join(fields[: random.choice([4] * 30 + [3, 2, 1] * untidy)])


def write_files(random: Random, folder: Path, lines: Iterator[str], size: int) -> list[str]:
    """Shares some `size` bytes out among files, saved in the ways that people save them."""
    names = []
    pool: list[str] = []  # a large file repeats lines, which are slow to make
    files = random.choice([1, 1, 1, 2, 3, 6])
    for number in range(files):
        ends = random.choice([["\n"]] * 4 + [["\r\n"], ["\r"], ["\n", "\r\n", "\r"]])
        text = bytearray("\ufeff".encode() if random.random() < 0.1 else b"")
        wanted = 0 if random.random() < 0.04 else size // files * random.uniform(0.5, 1.5)
        while len(text) < wanted:
            if len(pool) < 5000:
                pool.append(next(lines))
                some = pool[-1:]
            else:
                some = random.choices(pool, k=100)
            end = random.choice(ends)
            text += (end.join(some) + end).encode()
        if random.random() < 0.2:
            text = text.rstrip(b"\r\n")
        is_packed = random.random() < 0.1
        names.append(f"in-{number}.txt" + (".gz" if is_packed else ""))
        (folder / names[-1]).write_bytes(gzip.compress(text, mtime=0) if is_packed else text)
    return names
