"""Signs that a cell holds its author's verdict on the arguments that it was written for."""

import ast
import json
from collections.abc import Collection, Sequence

from repl_plan._util.syntax import names_in, parse
from repl_plan.learning.previews import names_of, preview_of
from repl_plan.learning.shapes import without_prints
from repl_plan.pool.recording import Sample


def hidden_verdict(code: str, samples: Sequence[Sample], tools: Collection[str]) -> str | None:
    """The sign, if there is one."""
    if parse(code) is None:
        return "it is not plain Python"
    tree, written = without_prints(code), [sample for sample in samples if sample.nominates]
    if written and _ignores_what_varied(tree, written):
        return "it ignores an argument that varied"
    return "it hands a constant to a tool" if _hands_constant(tree, tools) else None


def _ignores_what_varied(tree: ast.Module, samples: Sequence[Sample]) -> bool:
    names = names_of(preview_of(samples[0]))
    is_packed = len(names) > 1 or (not any(names) and all(isinstance(each.inputs, list) for each in samples))
    rows = [each.inputs if is_packed and isinstance(each.inputs, list) else [each.inputs] for each in samples]
    columns = list(zip(*rows, strict=False))
    varied = {place for place, column in enumerate(columns) if len(set(map(json.dumps, column))) > 1}
    return bool(varied - _places_read(tree, names, len(columns), is_packed=is_packed))


def _places_read(tree: ast.Module, names: Sequence[str | None], count: int, *, is_packed: bool) -> set[int]:
    """Which of the arguments a cell uses. Where that cannot be told, all."""
    loaded, every = names_in(tree), range(count)
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    read = {place for place, name in enumerate(names) if name in loaded}
    packs: list[ast.AST] = []
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Name(id="get_args"), args=[ast.Constant(value=name)]) if name in names:
                read.add(names.index(name))
            case ast.Call(func=ast.Name(id="get_args")):
                packs.append(node)
    for pack in packs:
        match parents[pack]:
            case ast.Assign(targets=[ast.Name(id=alias)]):
                packs += [each for each in parents if _loads(each, alias) and each not in packs]
            case ast.Assign(targets=[ast.Tuple(elts=targets)]) if is_packed and len(targets) == count:
                read |= {place for place, target in enumerate(targets) if names_in(target, ast.Store) & loaded}
            case ast.Subscript(slice=ast.Constant(value=int(place))) if is_packed:
                read.add(place)
            case _:
                return set(every)
    return read


def _loads(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load)


def _hands_constant(tree: ast.Module, tools: Collection[str]) -> bool:
    stated: set[str] = set()
    assignments = [node for node in ast.walk(tree) if isinstance(node, ast.Assign | ast.AnnAssign) and node.value]
    for node in sorted(assignments, key=lambda node: node.lineno):
        if _states(node.value, stated):
            stated |= names_in(node, ast.Store)
    uses = (node for node in ast.walk(tree) if isinstance(node, ast.Call) and getattr(node.func, "id", "") in tools)
    return any(_states(given, stated) for use in uses for given in (*use.args, *use.keywords))


def _states(node: ast.AST | None, stated: Collection[str]) -> bool:
    """Whether some of a value is written out in the code."""
    match node:
        case ast.Constant(value=value):
            return any(map(str.isalnum, str(value)))
        case ast.Name(id=name):
            return name in stated
        case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Set(elts=parts):
            return any(_states(part, stated) for part in parts)
        case ast.Dict(values=parts) | ast.JoinedStr(values=parts):
            return any(_states(part, stated) for part in parts)
        case ast.Call(func=ast.Name(id=kind)) if kind == "dict" or kind[0].isupper():
            return any(_states(field, stated) for field in (*node.args, *node.keywords))
        case ast.BinOp(left=one, op=ast.Add(), right=other) | ast.IfExp(body=one, orelse=other):
            return _states(one, stated) or _states(other, stated)
        case ast.keyword(value=part) | ast.FormattedValue(value=part) | ast.UnaryOp(operand=part):
            return _states(part, stated)
    return False
