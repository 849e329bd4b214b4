"""Joins orders to customers. Each table has its own mapper, and the shuffle does the matching."""

import csv


def map_customers(offset, line):
    for customer, name in csv.reader([line] if line.strip() else []):
        yield customer, ("customer", name)


def map_orders(offset, line):
    for customer, item in csv.reader([line] if line.strip() else []):
        yield customer, ("order", item)


def reduce(customer, rows):
    # The rows come in no promised order, so each says which table it is from.
    names = [name for table, name in rows if table == "customer"]
    items = [item for table, item in rows if table == "order"]
    for name in names:
        for item in items:
            yield customer, (name, item)
