def map(offset: int, line: str):
    for place, page in enumerate(line.split()):
        # "home" becomes home#0, home#1, ... home#7
        yield (f"{page}#{place % 8}" if page == "home" else page), 1


def reduce(page: str, counts: list[int]):
    yield page, sum(counts)
