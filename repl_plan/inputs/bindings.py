"""`[NAME=]PATH`, as the command line and the TUI take it."""

import builtins
import keyword
import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePath

from repl_plan._util.folders import absolute
from repl_plan.errors import UsageError
from repl_plan.inputs.files import STDIN, is_glob, value_of
from repl_plan.inputs.noted import FromFile, noted
from repl_plan.kernel.protocol import PRIMITIVES


def read_inputs(bindings: Iterable[str], encoding: str | None = None) -> dict[str, object]:
    """A task's `inputs`, for a job or for `Session.solve`. The run says what was assumed about them as it begins."""
    inputs: dict[str, object] = {}
    given = list(map(_split, bindings))
    if sum(path == STDIN for _, path in given) > 1:
        raise UsageError("--input can read standard input only once")
    for chosen_name, path in given:
        if (name := chosen_name or name_for(path)) in inputs:
            raise UsageError(f"--input gives {name!r} twice" + ("" if chosen_name else "; name each, as in NAME=PATH"))
        value = value_of(path, encoding)
        source = "standard input" if path == STDIN else path
        value = value if chosen_name else noted(value, f"{source} is the variable {name}")
        file = _file_behind(path)
        inputs[name] = FromFile(value, file) if file else value
    return inputs


def _file_behind(path: str) -> str | None:
    """A pipe has none. Nor has a folder or a glob, whose value holds its paths."""
    real = os.path.realpath("/dev/stdin" if path == STDIN else absolute(path))
    return real if os.path.isfile(real) else None  # noqa: PTH113 (A glob may be too long for a name.)


def _split(binding: str) -> tuple[str | None, str]:
    """A path may hold `=` itself, as `year=2024/part.parquet` does."""
    name, equals, path = binding.partition("=")
    if binding and (not equals or "/" in name or (_exists(binding) and not (path and _exists(path)))):
        return None, binding
    if not (name and path):
        raise UsageError(f"--input takes PATH or NAME=PATH, not {binding!r}")
    return name, path


def _exists(path: str) -> bool:
    return os.path.lexists(absolute(path))


def name_for(path: str) -> str:
    if path == STDIN or is_glob(path):
        return "stdin" if path == STDIN else "files"
    stem = PurePath(re.sub(r"(?i)\.gz$", "", os.path.normpath(absolute(path)))).stem
    letters = (each if f"_{each}".isidentifier() else " " for each in unicodedata.normalize("NFKC", stem))
    name = "_".join("".join(letters).split())
    is_taken = keyword.iskeyword(name) or name in PRIMITIVES or hasattr(builtins, name)
    return name if name.isidentifier() and not is_taken else f"file_{name}".rstrip("_")
