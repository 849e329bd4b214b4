"""The Python end of a job file. mrscope starts it, and python_worker.cpp is the other end.

It forks for each task, so a task starts in a millisecond and still shares nothing with another.
A message is a length (eight bytes) and marshalled values; a reply has its kind in front:

    start   the job's source, and where the task stands   ->  the first line of each function
    calls   a function's name, and its arguments in turn  ->  what each call yielded
    None    the task is over                              ->  its exit status

A reply starts with an error, which is empty if there was none, and what the counters gained.
"""

from __future__ import annotations

import gc
import marshal
import os
import sys
from itertools import islice
from types import GeneratorType

TYPE_CHECKING = False  # importing typing would double the time that Python takes to start
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

MARSHAL_VERSION = 2
CALLS_PACKED_TOGETHER = 64
FINISHERS = ("finish_map", "finish_reduce")
REPLY, EXIT = b"r", b"x"

# The job's print() and input() must not touch the data, so that moves to descriptors of its own.
REQUESTS, REPLIES = os.dup(0), os.dup(1)
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)


class Mistake(Exception):
    """The job broke a rule of mrscope's, and not one of Python's."""


def read(size: int) -> bytes:
    pieces = []
    while size > 0:
        pieces.append(os.read(REQUESTS, min(size, 1 << 18)))
        if not pieces[-1]:
            os._exit(0)
        size -= len(pieces[-1])
    return b"".join(pieces)


def receive() -> Any:
    return marshal.loads(read(int.from_bytes(read(8), "big")))


def send(kind: bytes, parts: list[bytes]) -> None:
    size = sum(map(len, parts))
    rest = memoryview(b"".join([kind, size.to_bytes(8, "big"), *parts]))
    while rest:
        rest = rest[os.write(REPLIES, rest) :]


def plain(value: Any) -> Any:
    """A named tuple as a tuple, a NumPy number as a number, and so on."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, str):
        return "".join(value)
    for kind in (int, float):
        if isinstance(value, kind):
            return kind(value)
    raise Mistake(f"keys and values are strings, numbers or tuples, not {type(value).__name__}")


def pack(results: list[list[Any]], parts: list[bytes]) -> None:
    """Adds each call's list of pairs to a reply."""
    try:
        parts.append(marshal.dumps(results, MARSHAL_VERSION)[5:])  # less the outer list's start
    except ValueError:
        for pairs in results:
            parts.append(marshal.dumps([plain(pair) for pair in pairs], MARSHAL_VERSION))


def pass_on(key: Any, values: list[Any]) -> Iterator[tuple[Any, Any]]:
    """The reducer of a job that has none."""
    return ((key, value) for value in values)


class Task:
    def __init__(self, start: tuple[Any, ...]) -> None:
        self.name, self.path, self.source, folder, input_file, settings, environment = start[:7]
        self.reducers, self.most_records = start[7:]
        self.counters: dict[str, int] = {}
        self.job: dict[str, Any] = {}
        self.functions: dict[str, Any] = {}
        self.settings: dict[str, str] = dict(settings)
        os.chdir(folder)
        os.environ.update(environment)
        sys.argv = [self.path]
        # After Python's own modules, which a classmate's statistics.py must not hide.
        packages = [at for at, path in enumerate(sys.path) if path.endswith("-packages")]
        at = min(packages, default=len(sys.path))
        sys.path[at:at] = [os.path.dirname(self.path), folder]
        sys.path[:] = filter(None, sys.path)

        api = sys.modules["mrscope"] = type(sys)("mrscope")
        vars(api).update(count=self.count, property=self.setting, input_file=input_file)

    def setting(self, name: str, otherwise: Any = None) -> Any:
        return self.settings.get(name, otherwise)

    def count(self, name: str, amount: int = 1) -> None:
        if not isinstance(name, str) or not isinstance(amount, int) or abs(amount) >= 1 << 62:
            raise Mistake("count() takes a name and a whole number")
        self.counters[name] = self.counters.get(name, 0) + amount

    def load(self, parts: list[bytes]) -> None:
        module = sys.modules["__job__"] = type(sys)("__job__")
        self.job = vars(module)
        self.job["__file__"] = self.path
        exec(compile(self.source, self.name, "exec", dont_inherit=True), self.job)
        self.functions = {name: thing for name, thing in self.job.items() if callable(thing)}
        for name, function in self.functions.items():
            parts.append(marshal.dumps((name, self.line_of(function)), MARSHAL_VERSION))
        if "map" in self.functions:
            self.job["map"] = self.either_map

    def either_map(self, *arguments: Any, **named: Any) -> Any:
        """The job's map() would hide Python's own, which takes a function first."""
        is_pythons = arguments and callable(arguments[0])
        return (map if is_pythons else self.functions["map"])(*arguments, **named)

    def line_of(self, function: Any) -> int:
        code = getattr(function, "__code__", None)
        return int(code.co_firstlineno) if code and code.co_filename == self.name else 1

    def partitioned(self, pair: Any) -> Any:
        if not isinstance(pair, tuple) or len(pair) != 2:
            return None
        reducer = self.functions["partition"](pair[0], self.reducers)
        if not isinstance(reducer, int) or not 0 <= reducer < self.reducers:
            raise Mistake(
                f"partition() must return an int from 0 to {self.reducers - 1}, not {reducer!r}"
            )
        return (*pair, int(reducer))

    def pairs_returned(self, name: str, result: Any) -> Any:
        if result is None:
            finisher = "finish_reduce" if name == "reduce" else "finish_map"
            if name not in ("combine", *FINISHERS) and finisher in self.functions:
                return ()  # it keeps all for the end of its task
            raise Mistake(f"{name}() gave nothing. It must hand on pairs with yield")
        if not hasattr(result, "__iter__") or (isinstance(result, (tuple, str)) and result):
            raise Mistake(f"{name}() returned {result!r:.60}. Write: yield key, value")
        return result

    def call(self, request: tuple[Any, ...], parts: list[bytes]) -> None:
        name, partitions, most, arguments = request
        function: Callable[..., Any] = self.functions.get(name, pass_on)
        if name in FINISHERS:
            function = lambda *_: self.functions[name]()  # noqa: E731
        most += self.most_records
        for start in range(0, len(arguments), CALLS_PACKED_TOGETHER):
            results = []
            try:
                for key, value in arguments[start : start + CALLS_PACKED_TOGETHER]:
                    result = function(key, value)
                    if type(result) is not GeneratorType:
                        result = self.pairs_returned(name, result)
                    pairs = [*islice(result, most)]
                    if len(pairs) == most:
                        raise Mistake(
                            f"{name}() floods its output: one call yielded {most:,} pairs. "
                            "If that is meant, raise mrscope.task.flood.bytes"
                        )
                    results.append([*map(self.partitioned, pairs)] if partitions else pairs)
            finally:
                pack(results, parts)  # the number of results tells which call failed

    def explain(self, problem: BaseException, function: Any) -> str:
        """Logs the traceback, and returns FILE:LINE: what went wrong."""
        import linecache
        import traceback

        linecache.cache[self.name] = (0, None, self.source.splitlines(True), self.name)
        frames = traceback.extract_tb(problem.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == self.name]
        what = f"{type(problem).__name__}: {problem}".removesuffix(": ")
        if isinstance(problem, SyntaxError) and problem.filename == self.name:
            lines, what = [problem.lineno or 1], f"{type(problem).__name__}: {problem.msg}"
        elif isinstance(problem, Mistake):
            what = str(problem)
        elif isinstance(problem, ModuleNotFoundError):
            what += ". If another Python has it, set MRSCOPE_PYTHON to that one"
        shown = traceback.format_list([frame for frame in frames if frame.filename != "<string>"])
        print(*shown, what, sep="", file=LOG)
        return f"{self.name}:{lines[-1] if lines else self.line_of(function)}: {what[:500]}"

    def answer(self, request: tuple[Any, ...] | None) -> None:
        parts, error = [b""], ""
        try:
            self.call(request, parts) if request else self.load(parts)
        except BaseException as problem:
            error = self.explain(problem, request and self.functions.get(request[0]))
        if not LOG.closed:
            LOG.flush()
        counted = tuple((name, str(amount)) for name, amount in self.counters.items())
        parts[0] = marshal.dumps((error, counted), MARSHAL_VERSION)
        self.counters.clear()
        send(REPLY, parts)

    def serve(self) -> None:
        self.answer(None)
        while request := receive():
            self.answer(request)
        self.job.clear()  # which closes the files that it left open


LOG = sys.stdout = sys.stderr = open(  # noqa: SIM115
    2, "w", buffering=1, encoding="utf-8", errors="backslashreplace", closefd=False
)
# A batch makes many tuples and no cycles, so looking for cycles often would only cost time.
gc.freeze()
gc.set_threshold(100_000)
while True:
    start = receive()
    if (child := os.fork()) == 0:
        Task(start).serve()
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    send(EXIT, [marshal.dumps(status, MARSHAL_VERSION)])
