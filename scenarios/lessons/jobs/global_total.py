seen = 0


def map(offset: int, line: str):
    global seen
    seen += 1
    yield "lines", 1


def reduce(key: str, ones: list[int]):
    yield key, seen
