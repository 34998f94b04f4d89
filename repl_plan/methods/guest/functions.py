"""Testing a function, and tracing it with no help from a model."""

import ast
import math
import sys
from collections import deque
from collections.abc import Sequence
from reprlib import repr as short
from types import FrameType
from typing import Any

from repl_plan._util.text import clip, one_line
from repl_plan.methods.guest.running import FILENAME, attempt, listed, load, report, variables

_LINES_AT_EACH_END = 20
_MOST_STEPS = 5_000


def run_tests(source: str, tests: Sequence[str], *, seconds: float) -> None:
    """Reports how many pass, and a trace of the first that fails."""
    errors = []
    for test in tests:
        with attempt(source, seconds) as outcome:
            _check(test, load(source))
        errors.append(outcome.error)
        if outcome.timed_out:  # The others would most likely hang too.
            break
    if error := next(filter(None, errors), None):
        failing = errors.index(error)
        report(passed=errors.count(None), failing=failing, error=error, trace=_trace(source, tests[failing], seconds))
    else:
        report(passed=len(tests))


def run_hidden_test(source: str, test: str, *, seconds: float) -> None:
    with attempt(source, seconds) as outcome:
        exec(test, load(source))
    report(passed=not outcome.error)


def _trace(source: str, test: str, seconds: float) -> str:
    """Tracing is slow, so it has a run of its own and never decides a verdict."""
    trace = _Trace(source)
    with attempt(source, seconds):
        namespace = load(source)
        sys.settrace(trace.follow)
        _check(test, namespace)
    return clip(trace.text(), 2_500)


def _check(test: str, namespace: dict[str, Any]) -> None:
    namespace = {"math": math, "isclose": math.isclose} | namespace  # A test on the command line has no imports.
    match ast.parse(test).body:
        case [*lead, ast.Assert(test=ast.Compare(left, [ast.Eq()], [right]))]:
            exec(compile(ast.Module(lead, []), "<test>", "exec"), namespace)
            got, wanted = (eval(compile(ast.Expression(side), "<test>", "eval"), namespace) for side in (left, right))
            if not got == wanted:
                raise AssertionError(f"got {got!r:.90}, expected {wanted!r:.90}")
        case _:
            exec(test, namespace)


class _Trace:
    """Each line that changed a variable, and each return."""

    def __init__(self, source: str) -> None:
        self._source = source.split("\n")
        self._head: list[str] = []
        self._tail: deque[str] = deque(maxlen=_LINES_AT_EACH_END)
        self._written = self._steps = 0

    def follow(self, frame: FrameType, event: str, _: object) -> Any:
        name = frame.f_code.co_name
        if frame.f_code.co_filename != FILENAME or name.startswith("<"):
            return None
        known, line = variables(frame), frame.f_lineno
        self._write(f"{name}({listed(known)})")

        def step(frame: FrameType, event: str, value: object) -> Any:
            nonlocal known, line
            self._steps += 1
            if self._steps > _MOST_STEPS:
                raise SystemExit
            now = variables(frame)
            if changed := {key: text for key, text in now.items() if known.get(key) != text}:
                self._write(f"line {line}: {one_line(self._source[line - 1], 60)} -> {listed(changed)}")
            if event == "return":
                self._write(f"line {frame.f_lineno}: {name} ends with {short(value)}")
            known, line = now, frame.f_lineno
            return step

        return step

    def text(self) -> str:
        skipped = self._written - len(self._head) - len(self._tail)
        return "\n".join([*self._head, *([f"... {skipped} more steps ..."] if skipped else []), *self._tail])

    def _write(self, line: str) -> None:
        self._written += 1
        (self._head if len(self._head) < _LINES_AT_EACH_END else self._tail).append(line)
