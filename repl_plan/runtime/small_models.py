"""The help that a small model gets: tables to query, and another try where it goes round in circles."""

from dataclasses import replace

from repl_plan.prompt import sizes
from repl_plan.prompt.history import Call, rejection_in
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.router import Route
from repl_plan.runtime.tree import Tree

WARM = 0.8
"""The temperature of a second try. At 0, a small model answers an error with the same cell."""
EMPTY = "it is empty. Look again at the values that you compared. If there really are none, give the same answer again."


async def gets_full_prompt(tree: Tree, route: Route) -> bool:
    """The full prompt is about files and data. An environment has its own instructions."""
    await route.model.start()
    suits_model = sizes.suits_full_prompt(route.model.context) and not tree.settings.paper
    return not tree.episode and (tree.settings.prompt == "full" if tree.settings.prompt else suits_model)


async def needs_help(tree: Tree, route: Route) -> bool:
    """A model that gets the brief prompt is taken to be small."""
    return route.is_built_in and not (tree.episode or tree.settings.paper or await gets_full_prompt(tree, route))


async def table_previews(tree: Tree, call: OpenCall) -> dict[str, str]:
    """By the name of each input that `sql` can query."""
    if call.tables is None:
        is_offered = call.is_main and tree.repls.inputs and "sql" not in (*tree.repls.inputs, *tree.toolbox.names)
        call.tables = await tree.kernel.tables(call.description) if is_offered else {}
    return call.tables


def with_tables(call: Call, tables: dict[str, str], inputs: dict[str, str]) -> Call:
    """The tables' previews take the place of those inputs' usual ones."""
    arguments = call.arguments
    for name in tables:
        arguments = arguments.replace(f"{name} = {inputs[name]}", "", 1)
    return replace(call, arguments="\n".join([*filter(None, arguments.split("\n")), *tables.values()]))


def has_failed_before(call: Call, code: str) -> bool:
    return any(cell.error and not rejection_in(cell.error) and cell.code == code for cell in call.cells)


def is_empty(answer: object, code: str) -> bool:
    """Other code may well answer 0 or nothing, but a query that does has most often matched no row."""
    return answer in ([], {}, "") or ("sql(" in code and answer is not False and answer in (None, 0))
