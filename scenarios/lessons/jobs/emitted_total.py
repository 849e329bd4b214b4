def map(offset: int, line: str):
    yield "lines", 1


def reduce(key: str, ones: list[int]):
    yield key, sum(ones)
