"""One step of a breadth-first search. Lines are "node distance neighbour...", in and out.

The start has the distance 0, and every other node has inf.
"""

from math import inf

import mrscope


def map(offset, line):
    if line.strip():
        node, distance, *neighbours = line.split()
        # The graph itself must go through the shuffle too, or the next round would not have it.
        yield node, ("node", float(distance), tuple(neighbours))
        if float(distance) < inf:
            for neighbour in neighbours:
                yield neighbour, ("path", float(distance) + 1, ())


def reduce(node, messages):
    known = min((distance for kind, distance, _ in messages if kind == "node"), default=inf)
    best = min(distance for _, distance, _ in messages)
    neighbours = sorted(name for _, _, names in messages for name in names)
    mrscope.count("IMPROVED", int(best < known))
    yield node, (best if best == inf else int(best), *neighbours)
