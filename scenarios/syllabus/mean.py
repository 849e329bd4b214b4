"""Each city's mean temperature. Sums and counts can be added up in any grouping; means cannot."""


def map(offset, line):
    if line.strip():
        city, degrees = line.split()
        yield city, (float(degrees), 1)


def combine(city, parts):
    yield city, (sum(total for total, _ in parts), sum(count for _, count in parts))


def reduce(city, parts):
    for _, (total, count) in combine(city, parts):
        yield city, total / count
