"""The benchmark's real text, from Debian's dictionary and documentation packages.

There are two corpora with no package in common: one to tune on, and one to report on. Of each, the
100 MB are plain text, and the 1 GB is all of that and then HTML pages with their markup. No file is
used twice, unless there is too little text, which is then said.
"""

import gzip
import shutil
import subprocess
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from harness import Bench, BenchError

SIZES = {"100mb.txt": 100_000_000, "1gb.txt": 1_000_000_000}

PACKAGES = {
    "tuning": "dict-gcide perl-doc python3.11-doc linux-doc-6.1 dict-wn openjdk-17-doc rust-doc",
    "report": "dict-foldoc freebsd-manpages python-django-doc llvm-14-doc cmake-doc sagemath-doc "
    "dict-freedict-eng-deu erlang-doc racket-doc ghc-doc python-pandas-doc qtbase5-doc-html",
    "accented": "manpages-de manpages-fr manpages-es manpages-pl manpages-ru manpages-uk",
    "chinese": "manpages-zh fortunes-zh",
}
PLAIN_TEXT = ["*.dict.dz", "*.pod", "*.rst.txt", "man/**/*.gz", "fortunes/chinese"]
MARKUP = ["*.html"]


def unpack(package: str, folder: Path) -> None:
    print(f"  downloading {package}")
    folder.mkdir(parents=True)
    download = subprocess.run(["apt-get", "download", package], cwd=folder, capture_output=True)
    if download.returncode != 0:
        print(f"  {package} is not to be had here, so the text differs from that in the docs")
    for archive in folder.glob("*.deb"):
        subprocess.run(["dpkg", "-x", archive, folder], check=True)


def package_files(
    folder: Path, corpus: str, kinds: Iterable[list[str]] = (PLAIN_TEXT, MARKUP)
) -> Iterator[Path]:
    for patterns in kinds:
        for package in PACKAGES[corpus].split():
            if not (folder / package).exists():
                unpack(package, folder / package)
            found = (path for pattern in patterns for path in (folder / package).rglob(pattern))
            yield from map(Path, sorted(str(path) for path in found if not path.is_symlink()))


def clean_lines(paths: Iterable[Path]) -> Iterator[bytes]:
    """Valid UTF-8 with LF line ends, without the bytes that the DuckDB query cannot read."""
    for path in paths:
        with gzip.open(path) if path.suffix in (".dz", ".gz") else path.open("rb") as file:
            for line in file:
                yield line.decode(errors="ignore").encode().translate(None, b"\0\1\r\n") + b"\n"


def write_text(target: Path, size: int, files: Callable[[], Iterable[Path]]) -> None:
    partial = target.with_suffix(".partial")
    written = 0
    with partial.open("wb") as out:
        while written < size:
            if written > 0:
                print(f"  there are only {written:,} bytes so far, so the text repeats")
            for line in clean_lines(files()):
                written += out.write(line)
                if written >= size:
                    break
            if written == 0:
                raise BenchError("found no text. Run `apt-get update`, or give --corpus FILE")
    partial.rename(target)


def language(bench: Bench, name: str) -> Path:
    """All the manual pages that there are in Chinese, or in accented and Cyrillic letters."""
    files = package_files(bench.scratch / "packages", name, [PLAIN_TEXT])
    return bench.kept(f"{name}.txt", clean_lines(files))


def tenth_of(source: Path) -> Iterator[bytes]:
    """Every tenth piece of a file, so that it has a tenth of each kind of text."""
    with source.open("rb") as file:
        for number, piece in enumerate(iter(lambda: file.readlines(250_000), [])):
            if number % 10 == 0:
                yield from piece


def tenth(bench: Bench) -> Path:
    source = text(bench, "1gb.txt")
    target = source.with_name(f"{source.stem}-tenth.txt")
    return bench.kept(target, tenth_of(source))


def text(bench: Bench, name: str) -> Path:
    """One of SIZES, made if it is not there yet."""
    own = bench.corpus
    corpus = "tuning" if bench.is_tuning else "report"
    target = bench.scratch / name if own else bench.folder / f"{corpus}-{name}"
    if target.exists():
        return target
    if own:
        write_text(target, SIZES[name], lambda: [own])
    elif shutil.which("apt-get"):
        write_text(target, SIZES[name], lambda: package_files(bench.scratch / "packages", corpus))
    else:
        raise BenchError("the text comes from Debian's packages. Elsewhere, give --corpus FILE")
    return target
