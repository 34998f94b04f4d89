"""Proposing what to keep of a won run's `main`: its functions, and its plan, which is the short cell that uses them.

A model looks around, runs into dead ends, and defines a function in one cell to call it in the next. So the plan is
sought among the run's last cells, the fewest first, and a rehearsal says which of them is enough to win.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from textwrap import indent

from repl_plan._util.syntax import needed_by, texts_in
from repl_plan.learning.skills.definitions import (
    Definitions,
    Statement,
    as_skill,
    called_in,
    definitions_in,
    is_passive,
    needed,
    reach,
    statements_in,
    statements_of,
)
from repl_plan.learning.skills.mains import mentions
from repl_plan.learning.skills.particulars import Particulars
from repl_plan.pool.recording import Recording, Skill
from repl_plan.prompt.history import OVERTAKEN, REFUSED, Cell

_LAST_CELLS_TRIED = 4


@dataclass(frozen=True)
class Proposal:
    functions: list[Skill]
    """All that the domain would have, the earlier ones too."""
    plan: list[Statement]
    is_general: bool
    """False if the plan holds a dead end, or something that the model had to see in this episode first."""


def proposals(run: Recording, kept: Sequence[Skill]) -> Iterator[Proposal]:
    """`kept` are the domain's functions so far."""
    cells = written_cells(run)
    written = [each for cell in cells for each in statements_in(cell.code)]
    # A model that took over from a failed `main` may have called what that defined.
    played = (cell for cell in run.calls[0].cells if cell.origin == "skill" and not cell.is_prelude)
    served = [each for cell in played for each in statements_in(cell.code)]
    definitions = definitions_in([*served, *statements_of(kept), *written], lambda each: _states_task(each, run.task))
    choices = [cells[-count:] for count in range(1, _LAST_CELLS_TRIED + 1)] if run.observation is not None else []
    tried = []
    for chosen in (*choices, [cell for cell in cells if not cell.error], cells):
        steps = [each for cell in chosen for each in _steps_of(cell, definitions, may_fail=chosen is cells)]
        if steps and steps not in tried:
            tried.append(steps)
            uses = needed_by([each.node for each in steps])
            functions = _functions(reach(uses, definitions), kept, definitions, run)
            plan = [each for each in (*needed(uses, definitions), *steps) if each not in statements_of(functions)]
            is_messy = chosen is cells and any(cell.error for cell in cells)
            yield Proposal(functions, plan, not (is_messy or any(_copies_observation(cell, run) for cell in chosen)))


def written_cells(run: Recording) -> list[Cell]:
    cells = (cell for call in run.calls if call.is_main for cell in call.cells)
    return [cell for cell in cells if cell.origin in ("model", "person") and cell.error not in (REFUSED, OVERTAKEN)]


def _steps_of(cell: Cell, definitions: Definitions, *, may_fail: bool) -> Sequence[Statement]:
    """As a last resort the run is taken as it went, since a cell may have done part of the work before it failed."""
    steps = [each for each in statements_in(cell.code) if _is_step(each, definitions)]
    if not (steps and cell.error and may_fail):
        return steps
    body = indent("\n".join(ast.unparse(each.node) for each in steps), "    ")
    return statements_in(f"try:\n{body}\nexcept Exception:\n    pass")


def _is_step(statement: Statement, definitions: Definitions) -> bool:
    """Neither a definition nor a mere look."""
    match statement.node:
        case ast.Expr(ast.Call(ast.Name("print" | "get_obs" | "help")) | ast.Name() | ast.Constant()):
            return not is_passive(filter(str.isidentifier, called_in([statement.node])), definitions)
    return not statement.is_definition


def _functions(used: set[str], kept: Sequence[Skill], definitions: Definitions, run: Recording) -> list[Skill]:
    nodes = (definitions[name].node for name in sorted(used | {each.name for each in kept}) if name in definitions)
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef) and _is_general(node, definitions, run)]
    if run.observation is None:
        particulars = Particulars(run, written_cells(run), kept, used)
        functions = [each for each in functions if not particulars.are_in(needed([each.name], definitions))]
    return [as_skill(each, definitions) for each in functions]


def _is_general(function: ast.FunctionDef, definitions: Definitions, run: Recording) -> bool:
    """A declared child is kept by its contract. A bare `def solve():` that names the task's things is only a plan."""
    parts = [each.node for each in needed([function.name], definitions)]
    if function.name == "main" or function.name[0] == "_" or any(map(_is_declaration, parts)):
        return False
    is_bare = run.observation is not None and not (ast.unparse(function.args) or ast.get_docstring(function))
    return not (is_bare and any(mentions(run.task, text) for text in texts_in(function)))


def _is_declaration(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and ast.unparse(node.body[-1]) == "..."


def _states_task(assignment: Statement, task: str) -> bool:
    """As `item = "mug"` does. A table that happens to have that word is no part of the task."""
    value = getattr(assignment.node, "value", None)
    parts = value.elts if isinstance(value, ast.Tuple) else [value]
    return any(isinstance(each, ast.Constant) and mentions(task, str(each.value)) for each in parts)


def _copies_observation(cell: Cell, run: Recording) -> bool:
    """Whether it types words, such as "mug 2", that the model knew only from the outcome of an earlier action."""
    earlier = (action for each in run.calls[0].cells if each.step < cell.step for action in each.actions)
    seen = set().union(*(_phrases(action.observation) for action in earlier))
    seen -= _phrases(f"{run.task}\n{run.observation}")
    steps = (each for each in statements_in(cell.code) if not each.is_definition)
    for text in (text for each in steps for text in texts_in(each.node)):
        words = re.findall(r"\w+", text)
        if seen.intersection(pairwise(words) if len(words) > 1 else zip(words)):
            return True
    return False


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return {*zip(words), *pairwise(words)}
