"""Telling the model what is at hand."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from repl_plan._util.text import one_line
from repl_plan.kernel.sandbox import Sandbox
from repl_plan.prompt.builder import Briefing
from repl_plan.runtime.tree import Tree

_WORTH_NAMING = ("pandas", "matplotlib")


def brief(tree: Tree, sandbox: Sandbox | None, folder: Path, skills: Mapping[str, str]) -> Briefing:
    tools = {tool.name + tool.signature: one_line(tool.description, 400) for tool in tree.toolbox.tools.values()}
    granted = [*sandbox.write, *(f"{path} (to read)" for path in sandbox.read)] if sandbox else [str(folder.resolve())]
    return Briefing(
        environment=tree.episode.instructions if tree.episode else None,
        children=tree.settings.children,
        functions={**skills, **tools},
        packages=list(dict.fromkeys([*filter(find_spec, _WORTH_NAMING), *tree.settings.packages])),
        folders=["the working folder" if path == str(folder.resolve()) else path for path in granted],
        network=sandbox is None or sandbox.network,
    )
