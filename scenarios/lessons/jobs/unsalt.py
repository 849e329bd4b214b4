def map(offset: int, line: str):
    page, count = line.split("\t")
    yield page.split("#")[0], int(count)


def reduce(page: str, counts: list[int]):
    yield page, sum(counts)
