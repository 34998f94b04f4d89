"""From a model's reply to a program."""

import ast

from repl_plan.chat import Reply
from repl_plan.prompt.replies import parse, read_code


def definitions(reply: Reply, function: str | None) -> str:
    """The reply's code, less the statements that try the function out. Code that does not parse is left to fail."""
    code = read_code(reply) or ""
    lines = code.split("\n")
    trials = {function, "print", "input", "__name__"}
    for statement in reversed(tree.body if (tree := parse(code)) else []):
        names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        is_trial = isinstance(statement, ast.Assert) or not trials.isdisjoint(names)
        if is_trial and not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            del lines[statement.lineno - 1 : statement.end_lineno]
    return "\n".join(lines).strip("\n")
