"""What can be read from the preview of a call's arguments, which is Python source where they are plain data."""

import ast
import re
from contextlib import suppress

from repl_plan._util.syntax import parse
from repl_plan.pool.recording import Sample

_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?")
_NEGATIVE = re.compile(r"(?<!\w)-\d")


def preview_of(sample: Sample) -> str:
    """Version 1 kept only what `get_args()` gave."""
    return repr(sample.inputs) if sample.arguments is None else sample.arguments


def is_whole(preview: str) -> bool:
    """Whether the same call can be made from it. Every cut shows as dots."""
    if "..." not in preview and (call := _as_call(preview)):
        with suppress(ValueError, TypeError):
            for _, node in _arguments(call):
                ast.literal_eval(node)
            return True
    return False


def names_of(preview: str) -> list[str | None]:
    """None for an argument that was given by position."""
    return [name for name, _ in _arguments(call)] if (call := _as_call(preview)) else []


def types_of(preview: str) -> str:
    """The preview with a type in place of each value."""
    if (call := _as_call(preview)) is None:
        return "..."
    return ", ".join(f"{name}: {_type(node)}" if name else _type(node) for name, node in _arguments(call))


def traits_of(preview: str) -> set[str]:
    """The first rows of sorted data have some of these in common, and a later kind of row lacks them."""
    return {*_WORD_OR_NUMBER.findall(preview.casefold()), "-" if _NEGATIVE.search(preview) else "+"}


def holds_text(preview: str) -> bool:
    return "'" in preview or '"' in preview


def _as_call(preview: str) -> ast.Call | None:
    match parse(f"f({preview})"):
        case ast.Module(body=[ast.Expr(value=ast.Call(func=ast.Name()) as call)]):
            return call
    return None


def _arguments(call: ast.Call) -> list[tuple[str | None, ast.expr]]:
    return [*((None, node) for node in call.args), *((each.arg, each.value) for each in call.keywords)]


def _type(node: ast.expr) -> str:
    match node:
        case ast.Constant(value=value):
            return type(value).__name__
        case ast.UnaryOp(operand=operand):
            return _type(operand)
        case ast.Tuple(elts=items):
            return f"tuple[{', '.join(map(_type, items))}]"
        case ast.List(elts=[first, *_]) | ast.Set(elts=[first, *_]):
            return f"{type(node).__name__.lower()}[{_type(first)}]"
        case ast.Dict(keys=keys, values=values):
            fields = (f"{ast.unparse(key)}: {_type(value)}" for key, value in zip(keys, values, strict=True) if key)
            return "{" + ", ".join(fields) + "}"
        case ast.Call(func=kind):
            return ast.unparse(kind)
    return "list" if isinstance(node, ast.List) else "object"
