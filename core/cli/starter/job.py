"""Counts words. Keys and values may be strings, numbers or tuples."""


def map(offset, line):
    """Called for each line of the input."""
    for word in line.split():
        yield word, 1


def reduce(word, counts):
    """Called for each key, with a list of its values in no promised order."""
    yield word, sum(counts)


# Optional: each map may run this over its own output, never or many times.
combine = reduce
