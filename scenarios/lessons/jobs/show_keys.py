def map(key: int, line: str):
    yield key, line  # writes out just what it is given
