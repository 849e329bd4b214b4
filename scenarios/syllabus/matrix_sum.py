"""A times B, step 2: adds up the products that belong to each cell."""


def map(offset, line):
    i, k, product = line.split()
    yield (int(i), int(k)), float(product)


def reduce(cell, products):
    yield cell, sum(products)


combine = reduce
