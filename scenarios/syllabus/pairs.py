"""How often two items share a basket, with one record for each pair: many, and small."""

from itertools import permutations


def map(offset, basket):
    for pair in permutations(sorted(set(basket.split())), 2):
        yield pair, 1


def reduce(pair, counts):
    yield pair, sum(counts)


combine = reduce
