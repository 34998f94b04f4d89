"""From `--env NAME[:ARGUMENT]` or `--env FILE.py:Class` to an environment."""

import inspect
from collections.abc import Callable
from importlib.metadata import EntryPoint, entry_points

from repl_plan._util.importing import import_file
from repl_plan._util.text import one_line
from repl_plan.errors import ReplPlanError, UsageError
from repl_plan.runtime.episode import TextEnv
from repl_plan.settings import EnvSpec

ENTRY_POINT_GROUP = "repl_plan.environments"

_BUILT_IN = {
    "alfworld": "repl_plan.envs.alfworld:Alfworld",
    "browser": "repl_plan.envs.browser.site:Site",
    "grasp": "repl_plan.envs.grasp.env:Grasp",
    "gym": "repl_plan.envs.gym:Gym",
    "minigrid": "repl_plan.envs.minigrid:MiniGrid",
    "miniwob": "repl_plan.envs.browser.miniwob:MiniWob",
    "webshop": "repl_plan.envs.webshop.env:WebShop",
}


def make_env(spec: EnvSpec) -> TextEnv:
    options = spec.options | ({"data": spec.data} if spec.data else {})
    try:
        factory, args = _factory(spec.name)
        try:
            inspect.signature(factory).bind(*args, **options)
        except TypeError as error:
            raise UsageError(f"--env {spec.name}: {error}") from None
        return factory(*args, **options)
    except ReplPlanError:
        raise
    except Exception as error:
        raise UsageError(f"--env {spec.name}: {type(error).__name__}: {one_line(str(error), 300)}") from error


def domain_of(spec: EnvSpec) -> str:
    kind, _, argument = spec.name.partition(":")
    if kind == "gym":
        return argument.lower()  # One Gymnasium task teaches nothing about another.
    if kind == "miniwob":
        return "browser.miniwob"
    _, is_file, class_name = spec.name.rpartition(".py:")
    return class_name.lower() if is_file and kind not in _BUILT_IN else kind


def _factory(name: str) -> tuple[Callable[..., TextEnv], list[str]]:
    stem, is_file, class_name = name.rpartition(".py:")
    kind, _, argument = name.partition(":")
    # Looking for other packages' entry points reads every installed package, and this runs for each episode.
    targets = _BUILT_IN if kind in _BUILT_IN else _BUILT_IN | _from_other_packages()
    if kind in targets:
        return EntryPoint(kind, targets[kind], ENTRY_POINT_GROUP).load(), [argument] if argument else []
    if not is_file:
        raise UsageError(f"unknown environment {name!r}: use {', '.join(sorted(targets))} or FILE.py:Class")
    factory = getattr(import_file(f"{stem}.py"), class_name, None)
    if not callable(factory):
        raise UsageError(f"{stem}.py has no class {class_name!r}")
    return factory, []


def _from_other_packages() -> dict[str, str]:
    return {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)}
