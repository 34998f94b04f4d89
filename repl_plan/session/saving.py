"""`save`: a run, or a whole conversation, as a recipe."""

import os
from collections.abc import Callable
from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from repl_plan import events
from repl_plan._util import folders
from repl_plan._util.credentials import masked
from repl_plan._util.text import one_line
from repl_plan.errors import ContextOverflow, OutOfReplies, UsageError
from repl_plan.journal.reader import JournalReader
from repl_plan.journal.run_tree import RunTree
from repl_plan.journal.runs import latest_follow_up
from repl_plan.kernel.protocol import MAIN, MAIN_TICKET
from repl_plan.outputs.exports import require_replaceable, write_export
from repl_plan.pool.scopes import is_general
from repl_plan.pool.store import Store
from repl_plan.recipes import drift, shapes
from repl_plan.recipes.author import ask_for_recipe
from repl_plan.recipes.declarations import tasks_of_functions
from repl_plan.recipes.header import SHAPING, with_values
from repl_plan.recipes.program import RecipeUse
from repl_plan.recipes.recipe import Recipe
from repl_plan.recipes.trial import Trial
from repl_plan.recipes.writing import CannotSave, Code, Writer
from repl_plan.runtime.asking import Asker
from repl_plan.runtime.ledger import Ledger
from repl_plan.runtime.paid_replies import PaidReplies
from repl_plan.runtime.repls import Family, OpenCall, Repl
from repl_plan.runtime.stops import LimitReached
from repl_plan.session.job import Job
from repl_plan.session.routing import open_router, require_prices
from repl_plan.settings import Settings, is_local_package
from repl_plan.workspace.log import listed_changes

Notify = Callable[[str], None]
Author = Callable[[RunTree], Job]
"""For a run, the job whose model writes its recipe, if one must."""

_COMMAND = "save"


@dataclass(frozen=True, kw_only=True)
class Saved:
    """A recipe that was written."""

    path: Path
    inputs: tuple[str, ...]
    not_tried: str | None
    """Why it could not be tried, if it could not."""
    model_calls: int
    cost: float | None


async def save(folder: Path, path: Path, author: Author, notify: Notify) -> Saved:
    if path.suffix != ".py":
        raise UsageError(f"a recipe is a Python file, so its name must end in .py, and {path.name} does not")
    if not os.access(folders.absolute(path).parent, os.W_OK):
        raise UsageError(f"cannot write {path}: its folder is missing, or read-only")
    require_replaceable(path, _COMMAND)
    saving = Saving(folder, author, notify)
    while _ends_in_a_command(saving.past) and (earlier := folder.with_name(str(saving.past.header.parent))).exists():
        if listed_changes(folder):
            notify(f"the recipe ends with the last task, so it leaves out {one_line(saving.past.header.task)}")
        saving = Saving(folder := earlier, author, notify)
    if later := latest_follow_up(folder):
        notify(
            f"run {folder.name} has a follow-up, which this recipe leaves out; save {later} for the whole conversation"
        )
    recipe = Recipe.parse(await saving.text(folders.absolute(path).parent), str(path))
    saving.hand_answers_to(recipe.domain)
    write_export(path, recipe.text, _COMMAND)
    usage, inputs = saving.ledger.usage, tuple(recipe.parameters)
    not_tried = recipe.header.not_tried or None
    return Saved(path=path, inputs=inputs, not_tried=not_tried, model_calls=usage.calls, cost=usage.cost)


def _ends_in_a_command(past: RunTree) -> bool:
    """A chat's `!command` has no answer, so the job ends with the task before it."""
    return any(call.is_command for call in past.calls(MAIN)[-1:])


class Saving:
    def __init__(self, folder: Path, author: Author, notify: Notify) -> None:
        reader = JournalReader(folder)
        self.past = RunTree(reader.read())
        self._author = author(self.past)
        self.ledger = Ledger(self._author.settings)
        self._files = reader.end.files
        self._settings = Settings.from_keywords(self.past.latest.settings)
        self._notify = notify
        self._cleanup = AsyncExitStack()

    async def text(self, home_of_recipe: Path) -> str:
        past = self.past
        result = past.result.latest
        if past.header.procedure:
            raise UsageError(f"run {past.header.run} is a method's, so it cannot be a recipe")
        if result and result.status == "unsure":
            raise CannotSave(f"run {past.header.run} is unsure of its answer, and a recipe would give that as sure")
        if not (past.is_over and result and result.status == "finished"):
            raise CannotSave(f"run {past.header.run} has not finished, so there is no answer to try a recipe against")
        for ending in past.every(events.CallFinished):
            if doubt := past.doubt_about(ending):
                self._notify(f"check what the recipe takes from task {ending.call}, which was unsure: {doubt}")
        async with self._cleanup, aclosing(Trial(past, self._files, self._settings)) as trial:
            code = await Writer(past, trial, self._ask, self._notify).write()
        text = with_values(code.text, self._header(code, home_of_recipe))
        if past.header.observation is not None:  # An episode's end is no answer.
            return text
        return with_values(text, {"answer": shapes.shape_of(result.answer, Recipe.parse(text, "the recipe").names)})

    def hand_answers_to(self, domain: str) -> None:
        """A recipe of a run with no domain has its own, and the functions' answers and corrections follow it there."""
        calls: list[events.CallStarted | events.Batched] = [
            *self.past.every(events.CallStarted),
            *self.past.every(events.Batched),
        ]
        contracts = {call.contract for call in calls if call.contract}
        if contracts and self._settings.pool and domain != self.past.header.domain:
            with Store(Path(self._settings.pool), create=False) as store, store.transaction():
                store.answers.copy(self.past.header.domain, domain, contracts)

    async def _ask(self, **values: object) -> str:
        call = OpenCall(repl=MAIN, description="", owner=Repl(Family(MAIN)), number=1, ticket=MAIN_TICKET)
        try:
            return await ask_for_recipe(self._asker, call, "write", **values)
        except (ContextOverflow, OutOfReplies, LimitReached) as error:
            raise CannotSave(f"nothing was saved, since {values['problem']}, and then: {error}") from None

    @cached_property
    def _asker(self) -> Asker:
        router = open_router(self._author, self._cleanup, self._notify)
        if self._author.settings.max_cost is not None:
            require_prices(router)
        return Asker(router, self.ledger, PaidReplies(), self._author.settings, self.ledger, stream=False)

    def _header(self, code: Code, home_of_recipe: Path) -> dict[str, Any]:
        past, recipe = self.past, Recipe.parse(code.text, "the recipe")
        calls, has_env = past.calls(MAIN), past.header.observation is not None
        task = "" if has_env else "\n".join(call.description for call in calls if not (call.error or call.is_command))
        functions = {name: tasks for name, tasks in tasks_of_functions(past).items() if tasks != [task] and task}
        values = {
            "not_tried": code.not_tried,
            "task": masked(task),
            **self.shaping_settings(),
            **self._requests(recipe, home_of_recipe),
            "functions": {name: {"tasks": list(map(masked, tasks))} for name, tasks in functions.items()},
            "inputs": {name: drift.to_keep(profile) for name, profile in code.profiles.items()},
        }
        return {key: value for key, value in values.items() if value}

    def shaping_settings(self) -> dict[str, Any]:
        header = self.past.header
        chosen = {name: getattr(self._settings, name) for name in SHAPING}
        chosen = {name: value for name, value in chosen.items() if value != getattr(Settings, name)}
        if header.recipe:  # Its domain may have been made from its folder.
            chosen["domain"] = RecipeUse.from_json(header.recipe).recipe.header.settings.get("domain")
        elif is_general(header.domain):
            chosen["domain"] = None
        return {name: masked(value) if isinstance(value, str) else value for name, value in chosen.items()}

    def _requests(self, recipe: Recipe, home_of_recipe: Path) -> dict[str, Any]:
        """A path that lies outside the recipe's folder is this machine's, so the user gives it again."""
        settings = self._settings

        def beside(*paths: str | None) -> list[str]:
            inside = [Path(path) for path in paths if path and Path(path).is_relative_to(home_of_recipe)]
            return [str(path.relative_to(home_of_recipe)) for path in inside]

        public = [each for each in settings.packages if not is_local_package(each) and "://" not in each]
        requests = {"packages": public, "allow_net": settings.allow_net}
        if recipe.tools or self.past.every(events.ToolStarted):
            requests |= {"tools": beside(*settings.tools), "allow_tool": list(settings.allow_tool)}
            return requests | {"mcp": "".join(beside(settings.mcp))}
        return requests
