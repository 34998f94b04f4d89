"""What the server offers: how each tool is described, and the job for a call of it."""

import ast
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from repl_plan._util.folders import absolute
from repl_plan._util.text import one_line, well_formed
from repl_plan.errors import UsageError
from repl_plan.recipes.drift import names_in
from repl_plan.recipes.program import RecipeUse
from repl_plan.recipes.recipe import Recipe
from repl_plan.serving.inputs import HOW_TO_GIVE, INPUT_SCHEMA, read_inputs
from repl_plan.session import new_jobs, recipe_jobs
from repl_plan.session.job import Job
from repl_plan.session.overrides import Overrides
from repl_plan.session.routing import open_router, require_prices
from repl_plan.tools.loading import files_of_tools

_LONGEST_NAME = 64
_SOLVE = (
    "Solve a self-contained task by writing and running Python in a sandbox. It suits questions about tables and "
    "documents, and a judgement of each of many items. It may change files in the server's working folder. "
    "A call remembers nothing of earlier ones."
)


class ServedTool(Protocol):
    def describe(self) -> tuple[str, dict[str, Any]]:
        """What it does, and the schema of its arguments."""

    def job(self, arguments: Mapping[str, Any]) -> Job: ...


def tools_for(paths: Sequence[str], flags: Overrides, *, trust: bool) -> dict[str, ServedTool]:
    """By name. What is wrong with a recipe or a flag is refused here, before any caller comes."""
    if not paths:
        return {"solve": SolveTool(flags)}
    named: dict[str, str] = {}
    for path in paths:
        name = re.sub(r"[^A-Za-z0-9_-]", "_", Path(path).stem)[:_LONGEST_NAME]
        if name in named:
            raise UsageError(f"{named[name]} and {path} would both be the tool {name}: rename one")
        named[name] = path
    files = [str(absolute(path)) for path in paths]
    return {name: RecipeTool(path, files, flags, trust=trust) for name, path in named.items()}


class SolveTool:
    def __init__(self, flags: Overrides) -> None:
        self._job = _new_job(flags)
        _check_set_up(self._job)

    def describe(self) -> tuple[str, dict[str, Any]]:
        task = {"type": "string", "description": "What to do, and what form the answer should have."}
        about = f"The task's data, by the name of the Python variable that holds each. {HOW_TO_GIVE}"
        inputs = {"type": "object", "description": about, "additionalProperties": INPUT_SCHEMA}
        return _SOLVE, _schema({"task": task, "inputs": inputs}, required=["task"])

    def job(self, arguments: Mapping[str, Any]) -> Job:
        _check_names(arguments, known=["task", "inputs"], required=["task"])
        task, inputs = arguments["task"], arguments.get("inputs")
        if not (isinstance(task, str) and task.strip()):
            raise UsageError("the task must be a string that says what to do")
        if not isinstance(inputs, dict | None):
            raise UsageError("inputs must be an object, from the names of variables to their values")
        return replace(self._job, task=task, inputs=read_inputs(inputs or {}))


class RecipeTool:
    """Its file is read for each call, as `repl-plan run` would read it. Only the start can trust a header."""

    def __init__(self, path: str, served: Sequence[str], flags: Overrides, *, trust: bool) -> None:
        self._path = path
        self._served = served
        self._flags = flags
        self._recipe = Recipe.read(path)
        if self._recipe.plays_environment:
            raise UsageError(f"{path} plays an environment, so it cannot be served")
        _check_set_up(replace(self._new_job(self._recipe, trust=trust), recipe=RecipeUse(recipe=self._recipe)))

    def describe(self) -> tuple[str, dict[str, Any]]:
        with suppress(UsageError):  # It stays listed while its file is broken, and a call says what is wrong.
            self._recipe = Recipe.read(self._path)
        recipe = self._recipe
        text = ast.get_docstring(recipe.tree) or ast.get_docstring(recipe.main) or recipe.task
        inputs = {name: INPUT_SCHEMA | {"description": _about_input(recipe, name)} for name in recipe.parameters}
        return well_formed(text), _schema(inputs, recipe.required)

    def job(self, arguments: Mapping[str, Any]) -> Job:
        recipe = Recipe.read(self._path)
        job = self._new_job(recipe, trust=False)
        _check_names(arguments, recipe.parameters, recipe.required)
        job = replace(job, inputs=read_inputs(arguments), served_recipes=self._served)
        return recipe_jobs.with_recipe(job, RecipeUse(recipe=recipe))

    def _new_job(self, recipe: Recipe, *, trust: bool) -> Job:
        return _new_job(recipe_jobs.overrides_for(recipe, self._flags, has_env=False, trust=trust))


def _new_job(overrides: Overrides) -> Job:
    job = new_jobs.for_person(overrides)
    if job.settings.confirm:
        raise UsageError("the config file sets confirm, which asks at a terminal, and a server has none")
    return replace(job, is_served=True)


def _check_set_up(job: Job) -> None:
    """What would fail every call. No model is started, and no tool is loaded."""
    if missing := [path for path in files_of_tools(job.settings) if not Path(path).is_file()]:
        raise UsageError(f"cannot read {missing[0]}: no such file")
    if job.needs_model:
        router = open_router(job, AsyncExitStack(), notify=lambda _: None)
        if job.settings.max_cost is not None:
            require_prices(router)


def _about_input(recipe: Recipe, name: str) -> str:
    names = ", ".join(sorted(names_in(recipe.header.inputs.get(name, {}))))
    return f"A file that has: {one_line(names, 500)}. {HOW_TO_GIVE}" if names else HOW_TO_GIVE


def _schema(properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _check_names(given: Collection[str], known: Sequence[str], required: Sequence[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        raise UsageError(f"there is no argument {one_line(unknown[0])!r}; the tool takes {', '.join(known) or 'none'}")
    if missing := [name for name in required if name not in given]:
        raise UsageError(f"the argument {missing[0]!r} is missing")
