"""A mean that is wrong on purpose. `mrscope shake` finds out why."""


def map(offset, line):
    if line.strip():
        city, degrees = line.split()
        yield city, float(degrees)


def reduce(city, readings):
    yield city, sum(readings) / len(readings)


combine = reduce  # the mean of means counts a map with one reading as much as a map with many
