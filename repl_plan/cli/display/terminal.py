"""Writing to the user: results to stdout, everything else to stderr."""

import json
import sys

import click

from repl_plan._util.text import printable
from repl_plan.errors import UsageError


def say(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def put(text: str) -> None:
    """A pipe gets the exact text; a terminal must not obey escape codes in it."""
    print(printable(text) if sys.stdout.isatty() else text, flush=True)


def put_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def as_text(answer: object) -> str:
    return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)


def exit_code_of(error: Exception) -> int:
    return 2 if isinstance(error, UsageError | click.UsageError) else 1
