"""Programming problems: from a description, a Python file or a benchmark's rows."""

import ast
import builtins
import re
import typing
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from repl_plan.errors import UsageError
from repl_plan.files import read_json_lines, read_python
from repl_plan.prompt.replies import parse
from repl_plan.text import one_line


@dataclass(frozen=True, kw_only=True)
class Problem:
    id: str
    statement: str
    """Words, or a stub with its docstring."""
    function: str
    tests: tuple[str, ...]
    hidden_test: str | None = None
    """It only scores: no prompt holds it."""

    def completed(self, code: str) -> str:
        """The code, with the imports and helpers of the statement that it relies on."""
        own = _defined(tree.body) if (tree := parse(code)) else set()
        given = stub.body if (stub := parse(self.statement)) else []
        kept = [each for each in given if _defined([each]) - own - {self.function}]
        whole = "\n\n\n".join([*(ast.get_source_segment(self.statement, each) or "" for each in kept), code])
        if (tree := parse(whole)) is None:
            return whole
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        missing = sorted(used.intersection(typing.__all__) - _defined(tree.body))
        return f"from typing import {', '.join(missing)}\n\n\n{whole}" if missing else whole


def read_problems(given: str, tests: Sequence[str]) -> list[Problem]:
    for test in tests:
        if not _is_test(test):
            raise UsageError(f"--test takes an assert statement, not {one_line(test)!r}")
    if re.fullmatch(r"\S+\.jsonl|.*/.*\.jsonl", given):
        if tests:
            raise UsageError("a benchmark has its own tests: drop --test")
        return [_from_row(row, place) for place, row in read_json_lines(given)]
    if re.fullmatch(r"\S+\.py|.*/.*\.py", given):
        return [_from_python(given, tests)]
    if not given.strip():
        raise UsageError("the problem is empty: describe the function")
    function = _tested_function(tests) or next(iter(re.findall(r"def (\w+)\(", given)), None)
    if function is None:
        raise UsageError("name the function: give its signature, or a test such as --test 'assert f(2) == 4'")
    return [Problem(id=one_line(given, 60), statement=given.strip(), function=function, tests=tuple(tests))]


def chosen(problems: list[Problem], ids: Sequence[str], limit: int | None) -> list[Problem]:
    """A benchmark's first problems are its easiest, so a limit takes them at even steps."""
    if unknown := set(ids) - {problem.id for problem in problems}:
        raise UsageError(f"no problem has the id {unknown.pop()!r}; the first is {problems[0].id}")
    wanted = [problem for problem in problems if problem.id in ids or not ids]
    count = min(limit or len(wanted), len(wanted))
    return [wanted[number * len(wanted) // count] for number in range(count)]


def _from_python(path: str, more_tests: Sequence[str]) -> Problem:
    text, module = read_python(path)
    statements = module.body
    asserts = [each for each in statements if isinstance(each, ast.Assert)]
    tests = (*map(ast.unparse, asserts), *more_tests)
    functions = [each for each in statements if isinstance(each, ast.FunctionDef)]
    stubs = [each.name for each in functions if _is_stub(each)] or [each.name for each in functions]
    if not (function := stubs[-1] if stubs else _tested_function(tests)):
        raise UsageError(f"{path}, line 1: expected a function's stub, or assert lines that call one")
    lines = text.split("\n")
    for each in reversed(asserts):
        del lines[each.lineno - 1 : each.end_lineno]
    return Problem(id=path, statement="\n".join(lines).strip(), function=function, tests=tests)


def _from_row(row: dict[str, typing.Any], place: str) -> Problem:
    for key in ("prompt", "entry_point"):
        if not (isinstance(row.get(key), str) and row[key].strip()):
            raise UsageError(f"{place}: `{key}` must be a text")
    tests, hidden, function = row.get("given_tests", []), row.get("test"), row["entry_point"]
    if not (
        isinstance(tests, list) and all(isinstance(test, str) for test in tests) and isinstance(hidden, str | None)
    ):
        raise UsageError(f"{place}: `given_tests` must be a list of assert lines, and `test` a text")
    calls_check = hidden and re.search(r"^check\(", hidden, re.M)
    return Problem(
        id=str(row.get("task_id", place)),
        statement=row["prompt"].strip("\n"),
        function=function,
        tests=tuple(filter(_is_test, map(str.strip, tests))),  # The published sets hold a few that are not Python.
        hidden_test=hidden if calls_check or not hidden else f"{hidden}\ncheck({function})",
    )


def _is_test(text: str) -> bool:
    return (tree := parse(text)) is not None and any(isinstance(each, ast.Assert) for each in tree.body)


def _is_stub(function: ast.FunctionDef) -> bool:
    match function.body[-1]:
        case ast.Pass() | ast.Raise() | ast.Expr(ast.Constant()):
            return len(function.body) <= 2
    return False


def _tested_function(tests: Iterable[str]) -> str | None:
    calls = (node.func for test in tests for node in ast.walk(ast.parse(test)) if isinstance(node, ast.Call))
    return next((call.id for call in calls if isinstance(call, ast.Name) and not hasattr(builtins, call.id)), None)


def _defined(statements: Iterable[ast.stmt]) -> set[str]:
    names = set()
    for statement in statements:
        match statement:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                names.add(name)
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                names |= {alias.asname or alias.name for alias in aliases}
    return names
