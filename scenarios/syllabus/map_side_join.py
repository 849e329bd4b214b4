"""Joins orders to customers with no shuffle: every map holds the small table in memory."""

import csv

NAMES = {}
with open("customers.csv", encoding="utf-8-sig") as table:
    for customer, name in csv.reader(row for row in table if row.strip()):
        NAMES.setdefault(customer, []).append(name)


def map(offset, line):
    for customer, item in csv.reader([line] if line.strip() else []):
        for name in NAMES.get(customer, []):
            yield customer, (name, item)
