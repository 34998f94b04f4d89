"""Whether code uses a function only as a condition, which tells a small model to describe it as True or False."""

import ast
from collections.abc import Iterator, Sequence

from repl_plan._util.syntax import parse


def is_only_tested(name: str, cells: Sequence[str]) -> bool:
    nodes = [node for tree in filter(None, map(parse, cells)) for node in ast.walk(tree)]
    tested = {each.func for node in nodes for each in _conditions_in(node) if isinstance(each, ast.Call)}
    uses = {node for node in nodes if isinstance(node, ast.Name) and node.id == name}
    return bool(uses) and uses <= tested


def _conditions_in(node: ast.AST) -> Iterator[ast.expr]:
    match node:
        case ast.If(test=test) | ast.IfExp(test=test) | ast.While(test=test):
            yield from _operands(test)
        case ast.comprehension(ifs=tests):
            yield from (operand for test in tests for operand in _operands(test))


def _operands(test: ast.expr) -> Iterator[ast.expr]:
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield from _operands(operand)
        case ast.BoolOp(values=values):
            yield from (operand for value in values for operand in _operands(value))
        case _:
            yield test
