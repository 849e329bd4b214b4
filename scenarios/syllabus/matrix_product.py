"""A times B, step 1: A[i,j] meets B[j,k] under the key j. Lines are like "A row column value"."""


def map(offset, line):
    if line.strip():
        matrix, row, column, value = line.split()
        if matrix == "A":
            yield int(column), ("A", int(row), float(value))
        else:
            yield int(row), ("B", int(column), float(value))


def reduce(j, cells):
    left = [(i, a) for matrix, i, a in cells if matrix == "A"]
    right = [(k, b) for matrix, k, b in cells if matrix == "B"]
    for i, a in left:
        for k, b in right:
            yield (i, k), a * b
