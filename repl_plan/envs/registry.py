"""From `--env NAME[:ARGUMENT]` or `--env FILE.py:Class` to an environment."""

import inspect
import pkgutil
from collections.abc import Callable

from repl_plan.errors import ReplPlanError, UsageError
from repl_plan.importing import import_file
from repl_plan.runtime.episode import TextEnv
from repl_plan.settings import EnvSpec
from repl_plan.text import one_line

_BUILT_IN = {
    "alfworld": "repl_plan.envs.alfworld:Alfworld",
    "minigrid": "repl_plan.envs.minigrid:MiniGrid",
}


def make_env(spec: EnvSpec) -> TextEnv:
    factory, args = _factory(spec.name)
    options = spec.options | ({"data": spec.data} if spec.data else {})
    try:
        inspect.signature(factory).bind(*args, **options)
    except TypeError as error:
        raise UsageError(f"--env {spec.name}: {error}") from None
    try:
        return factory(*args, **options)
    except ReplPlanError:
        raise
    except Exception as error:
        raise UsageError(f"--env {spec.name}: {type(error).__name__}: {one_line(str(error), 300)}") from error


def domain_of(spec: EnvSpec) -> str:
    _, is_file, class_name = spec.name.rpartition(".py:")
    return class_name.lower() if is_file else spec.name.partition(":")[0]


def _factory(name: str) -> tuple[Callable[..., TextEnv], list[str]]:
    stem, is_file, class_name = name.rpartition(".py:")
    kind, _, argument = name.partition(":")
    if kind in _BUILT_IN:
        return pkgutil.resolve_name(_BUILT_IN[kind]), [argument] if argument else []
    if not is_file:
        raise UsageError(f"unknown environment {name!r}: use {', '.join(_BUILT_IN)} or FILE.py:Class")
    factory = getattr(import_file(f"{stem}.py"), class_name, None)
    if not callable(factory):
        raise UsageError(f"{stem}.py has no class {class_name!r}")
    return factory, []
