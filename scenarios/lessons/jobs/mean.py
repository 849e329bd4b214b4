def map(offset: int, line: str):
    city, degrees = line.split()
    yield city, int(degrees)


def reduce(city: str, readings: list[float]):
    yield city, sum(readings) / len(readings)


combine = reduce  # runs only when the combiner is on
