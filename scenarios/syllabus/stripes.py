"""The same answer as pairs.py, with one record for each item: few, and large."""

from collections import Counter


def map(offset, basket):
    items = sorted(set(basket.split()))
    for item in items:
        yield item, tuple((other, 1) for other in items if other != item)


def added(stripes):
    total = Counter()
    for stripe in stripes:
        total.update(dict(stripe))
    return tuple(sorted(total.items()))


def combine(item, stripes):
    yield item, added(stripes)


def reduce(item, stripes):
    for other, count in added(stripes):
        yield (item, other), count
