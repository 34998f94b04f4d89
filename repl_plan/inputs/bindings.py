"""`NAME=FILE`, as the command line and the TUI take it."""

from collections.abc import Iterable

from repl_plan._util.files import read_bytes, read_text
from repl_plan.errors import UsageError
from repl_plan.inputs.images import ImageFile
from repl_plan.kernel.protocol import IMAGE_SUFFIXES


def read_inputs(bindings: Iterable[str], encoding: str | None = None) -> dict[str, object]:
    files = pairs("--input", "NAME=FILE", bindings)
    return {
        name: ImageFile(file, read_bytes(file)) if file.lower().endswith(IMAGE_SUFFIXES) else read_text(file, encoding)
        for name, file in files.items()
    }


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
