"""From a model's reply to a program."""

import ast
import re
import typing

from repl_plan._util.syntax import bound_by, names_in, parse, without
from repl_plan.chat import Reply
from repl_plan.prompt.replies import read_blocks

_DECLARATIONS = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
_FUTURE = re.compile(r"^from __future__ .*\n", re.M)


def definitions(reply: Reply, function: str) -> str:
    """The last block that defines the function, with what other blocks declare. Any other code is left to fail."""
    blocks = read_blocks(reply)
    parsed = [(block, tree.body) for block in blocks if (tree := parse(block))]
    defining = [each for each in parsed if function in bound_by(each[1])]
    if not defining:
        return next((block for block in blocks if f"def {function}" in block), "".join(blocks[-1:]))
    block, statements = defining[-1]
    own = bound_by(statements)
    others = [each for _, body in parsed for each in body if isinstance(each, _DECLARATIONS) and bound_by([each]) - own]
    return "\n\n\n".join([*map(ast.unparse, others), _without_trials(block, statements, function)])


def standalone(code: str) -> str:
    """A trial lends a program the names of `typing`. A file must import them."""
    tree = parse(code)
    if tree and (missing := sorted(names_in(tree).intersection(typing.__all__) - bound_by(tree.body))):
        code = f"from typing import {', '.join(missing)}\n\n\n{code}"
    return "".join(_FUTURE.findall(code)) + _FUTURE.sub("", code)


def _without_trials(code: str, statements: list[ast.stmt], function: str) -> str:
    """Models like to try their function out below it."""
    trials = {function, "print", "input", "__name__"}
    dropped = []
    for statement in statements:
        if isinstance(statement, _DECLARATIONS) or function in bound_by([statement]):
            trials |= bound_by([statement]) if {function, "input"} & names_in(statement) else set()
        elif isinstance(statement, ast.Assert) or trials & names_in(statement):
            trials |= bound_by([statement])
            dropped.append(statement)
    return without(code, dropped)
