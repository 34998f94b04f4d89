"""Telling the model what is at hand."""

from collections.abc import Mapping
from importlib.util import find_spec

from repl_plan._util.text import one_line
from repl_plan.prompt.builder import Briefing
from repl_plan.session.resources import Resources
from repl_plan.settings import Settings

_WORTH_NAMING = ("pandas", "matplotlib")


def brief(resources: Resources, settings: Settings, skills: Mapping[str, str]) -> Briefing:
    sandbox, folder = resources.sandbox, str(resources.folder.resolve())
    tools = {tool.name + tool.signature: one_line(tool.description, 400) for tool in resources.tools}
    granted = [*sandbox.write, *(f"{path} (to read)" for path in sandbox.read)] if sandbox else [folder]
    return Briefing(
        environment=resources.episode.instructions if resources.episode else None,
        children=settings.children,
        functions={**skills, **tools},
        packages=list(dict.fromkeys([*filter(find_spec, _WORTH_NAMING), *settings.packages])),
        folders=["the working folder" if path == folder else path for path in granted],
        network=sandbox is None or sandbox.network,
    )
