"""The paper's ablation with buggy demonstrations: a lost definition, or a stray quote."""

import re
from dataclasses import replace

from repl_plan.prompt.history import Call

_DEFINITION = re.compile(r"^\w+ = .*[^\s(\[{,]\n", re.M)
_STRING = re.compile(r"""(["'])(\w)""")


def with_planted_bug(call: Call) -> Call:
    """The same bug each time, so that the ablation can be repeated."""
    return replace(call, cells=[replace(cell, code=_broken(cell.code)) for cell in call.cells])


def _broken(code: str) -> str:
    lost_definition = _DEFINITION.sub("", code, count=1)
    stray_quote = _STRING.sub(r"\1\2\1", code, count=1)
    bugs = [bug for bug in (lost_definition, stray_quote) if bug != code]
    return bugs[len(code) % len(bugs)] if bugs else code
