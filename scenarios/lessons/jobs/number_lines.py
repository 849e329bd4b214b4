seen = 0


def map(offset: int, line: str):
    global seen
    seen += 1
    yield seen, line
