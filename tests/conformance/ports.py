"""Checks that a test cluster can be reached from this machine alone."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jvm import Mismatch

LISTENING, LOOPBACK = "0A", "0100007F"


def sockets_of(process: int) -> set[str]:
    """Of a process and of all that it started."""
    found: set[str] = set()
    with suppress(OSError):  # it may end at any moment
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            with suppress(OSError):
                found.update(*(sockets_of(int(child)) for child in children.read_text().split()))
        for descriptor in Path(f"/proc/{process}/fd").iterdir():
            with suppress(OSError):
                found.add(str(descriptor.readlink()))
    return found


def listening_addresses(process: int) -> set[str]:
    sockets = sockets_of(process)
    tables = Path("/proc/net").glob("tcp*")
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    return {row[1] for row in rows if row[3] == LISTENING and f"socket:[{row[9]}]" in sockets}


@contextmanager
def only_loopback(process: int) -> Iterator[None]:
    """Looks once a second. It needs Linux's /proc, and says so where that is missing."""
    seen: set[str] = set()
    done = threading.Event()

    def watch() -> None:
        while not done.wait(1):
            seen.update(listening_addresses(process))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
    if others := [address for address in seen if not address.startswith(f"{LOOPBACK}:")]:
        raise Mismatch(f"it listened on more than loopback: {others}")
    print(f"  all {len(seen)} ports were on loopback" if seen else "  ports cannot be seen here")
