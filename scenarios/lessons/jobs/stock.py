def map(offset: int, line: str):
    item, amount = line.split()
    yield item, amount


def reduce(item: str, amounts: list[str]):
    yield item, sum(int(amount) for amount in amounts)
