"""Code that a model sends as a native tool call, though it was offered no tools."""

import json
import re
from collections.abc import Iterable, Mapping

_CODE_KEYS = ("code", "python", "source", "script", "cell", "input")


def with_tool_code(text: str, arguments: Iterable[object]) -> str:
    """The text, and then the code of the calls with these arguments, in one fence."""
    code = "\n".join(filter(None, map(_code, arguments)))
    if not code:
        return text
    fence = max(["``", *re.findall(r"`+", code)], key=len) + "`"
    return f"{text}\n\n{fence}python\n{code}\n{fence}".lstrip()


def _code(arguments: object) -> str:
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except ValueError:
            # Some models send bare code. What opens with a brace is broken JSON.
            return "" if arguments.lstrip().startswith("{") else arguments.strip("\n")
    if isinstance(arguments, Mapping):
        arguments = next((arguments[key] for key in _CODE_KEYS if key in arguments), None)
    return arguments.strip("\n") if isinstance(arguments, str) else ""
