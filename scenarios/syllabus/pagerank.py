"""One round of PageRank. Lines are "page rank link...", in and out, and ranks start at 1.

As in Brin and Page's formula, a page with no links passes nothing on.
"""

import mrscope

DAMPING = 0.85
TOLERANCE = 0.001


def map(offset, line):
    if line.strip():
        page, rank, *links = line.split()
        yield page, ("page", float(rank), tuple(links))
        for link in links:
            yield link, ("share", float(rank) / len(links), ())


def reduce(page, messages):
    before = sum(rank for kind, rank, _ in messages if kind == "page")
    shares = sum(rank for kind, rank, _ in messages if kind == "share")
    rank = 1 - DAMPING + DAMPING * shares
    mrscope.count("MOVED", int(abs(rank - before) > TOLERANCE))
    yield page, (round(rank, 6), *sorted(link for _, _, links in messages for link in links))
