def map(offset: int, line: str):
    city, degrees = line.split()
    yield city, (int(degrees), 1)


def combine(city: str, parts: list[tuple[int, int]]):
    sums, counts = zip(*parts, strict=True)
    yield city, (sum(sums), sum(counts))


def reduce(city: str, parts: list[tuple[int, int]]):
    sums, counts = zip(*parts, strict=True)
    yield city, sum(sums) / sum(counts)
