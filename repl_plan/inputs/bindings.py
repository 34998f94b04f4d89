"""`NAME=FILE`, as the command line and the TUI take it."""

from collections.abc import Iterable

from repl_plan._util.files import read_text
from repl_plan.errors import UsageError


def read_inputs(bindings: Iterable[str], encoding: str | None = None) -> dict[str, str]:
    return {name: read_text(file, encoding) for name, file in pairs("--input", "NAME=FILE", bindings).items()}


def pairs(option: str, form: str, bindings: Iterable[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for binding in bindings:
        name, _, value = binding.partition("=")
        if not (name and value):
            raise UsageError(f"{option} takes {form}, not {binding!r}")
        if name in found:
            raise UsageError(f"{option} gives {name!r} twice")
        found[name] = value
    return found
