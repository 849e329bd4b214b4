def map(offset: int, line: str):
    for place, page in enumerate(line.split()):
        salt = f"#{place % 8}" if page == "home" else ""
        yield page + salt, 1  # home#0, home#1, ... home#7


def reduce(page: str, counts: list[int]):
    yield page, sum(counts)
