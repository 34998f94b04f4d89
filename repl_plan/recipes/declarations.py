"""Declaring the children that a run's cells called with no declaration, since a recipe names all that it uses."""

import ast
from collections.abc import Iterator

from repl_plan import events
from repl_plan._util.syntax import parse
from repl_plan.journal.run_tree import RunTree
from repl_plan.kernel.protocol import MAIN
from repl_plan.prompt.history import name_of
from repl_plan.recipes.recipe import declared_in
from repl_plan.runtime.repls import latest_tasks


def declarations(past: RunTree) -> dict[str, str]:
    """By name, for each child of `main`. A cell's own declaration is copied unchanged."""
    cells = [(cell.code, tree) for cell in past.cells(MAIN) if (tree := parse(cell.code))]
    nodes = [node for _, tree in cells for node in ast.walk(tree)]
    found = {name: _declaration(name, call, nodes) for name, call, _ in _calls_of_children(past)}
    for code, tree in cells:
        for node in declared_in(tree):
            if node.name in found:
                own_lines = None if node.col_offset or node.decorator_list else ast.get_source_segment(code, node)
                found[node.name] = own_lines or ast.unparse(node)
    return found


def tasks_of_functions(past: RunTree) -> dict[str, list[str]]:
    """What each saw when it was last called, which is part of its contract."""
    return {name: list(call.tasks or tasks) for name, call, tasks in _calls_of_children(past) if call.returns}


def _calls_of_children(past: RunTree) -> Iterator[tuple[str, events.CallStarted | events.Batched, list[str]]]:
    tasks: list[str] = []
    for event in past.history:
        match event:
            case events.CallStarted(repl=repl) if repl == MAIN:
                if not (call := past.call(event)).is_command:
                    tasks = latest_tasks(tasks, call.description)
            case events.CallStarted(caller=caller) if caller == MAIN:
                yield name_of(event.repl), event, tasks
            case events.Batched(repl=repl) if repl == MAIN:
                yield event.name, event, tasks


def _declaration(name: str, call: events.CallStarted | events.Batched, nodes: list[ast.AST]) -> str:
    signature = f"def {name}({', '.join(_parameters(name, nodes))})"
    docstring = ast.unparse(ast.Module([ast.Expr(ast.Constant(call.description))], [])).replace("\n", "\n    ")
    if call.returns:
        return f"{signature} -> {call.returns}:\n    {docstring}\n    ..."
    return f"@child\n{signature}:\n    {docstring}"


def _parameters(name: str, nodes: list[ast.AST]) -> list[str]:
    """Named after the variables that its first call passes."""
    for node in nodes:
        match node:
            case ast.Call(ast.Name(called), arguments, keywords) if called == name:
                names = [each.id if isinstance(each, ast.Name) and len(each.id) > 1 else "item" for each in arguments]
                if len(set(names)) < len(names):
                    names = [f"item_{number}" for number in range(1, len(names) + 1)]
                return [*names, *(each.arg for each in keywords if each.arg)]
    return ["item"]
