"""Running a recipe as the cell of `main`: the checks before it and after it, and mending it."""

import ast
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from repl_plan import events
from repl_plan._util.text import counted, one_line
from repl_plan.errors import UsageError
from repl_plan.journal.run_tree import RunTree
from repl_plan.kernel.protocol import Answered, Failed
from repl_plan.prompt.history import Description, rejection_in
from repl_plan.recipes import drift, shapes
from repl_plan.recipes.author import TRIES, ask_for_recipe
from repl_plan.recipes.header import Profile, with_header_of, with_values, without_header
from repl_plan.recipes.named_paths import read_in, sources_among
from repl_plan.recipes.recipe import Recipe, declared_in
from repl_plan.replay.recovery import effects_in
from repl_plan.runtime.asking import Asker
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft, Source
from repl_plan.runtime.stops import GiveUp
from repl_plan.runtime.tree import Tree

OnDrift = Literal["stop", "accept", "mend", "mend form"]
"""`mend form` mends an error or a column that was renamed or moved, and stops at drift in the values."""

_DIFFERENCES_TOLD = 3
_EFFECTS = (events.Marked, events.Acted, events.ToolStarted, events.ToolFinished)
_FRAME = re.compile(r"line (\d+): .*")


@dataclass(frozen=True, kw_only=True)
class RecipeUse:
    """How a job uses a recipe."""

    recipe: Recipe
    on_drift: OnDrift = "stop"
    file: Path | None = None
    """Where an accepted or mended recipe is written."""
    earlier: RunTree | None = None
    """Under `--like`, the run whose answers are remembered."""
    offers: list[OnDrift] = field(default_factory=list)
    """A run that stops before any effect puts here how the job could go on."""

    def to_json(self) -> dict[str, Any]:
        return {"name": self.recipe.name, "text": self.recipe.text, "on_drift": self.on_drift}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "RecipeUse":
        return cls(recipe=Recipe.parse(stored["text"], stored["name"]), on_drift=stored["on_drift"])

    @property
    def may_mend(self) -> bool:
        return self.on_drift in ("mend", "mend form")

    @property
    def needs_model(self) -> bool:
        return self.may_mend or bool(self.recipe.functions)

    def tasks_of(self, function: str) -> tuple[str, ...]:
        """A function sees only what is in the file."""
        return tuple(self.recipe.header.functions.get(function, [self.recipe.task]))


class RecipeProgram(Source):
    """Also a reviewer of the answer, and a listener, since nothing may run again once it has had an effect."""

    def __init__(self, use: RecipeUse, asker: Asker | None, unanswered: Iterable[events.Recorded]) -> None:
        self._use = use
        self._recipe = use.recipe
        self._asker = asker
        self._effects = [event for event in unanswered if isinstance(event, _EFFECTS)]
        self._tries = 0
        self._profiles: dict[str, Profile] | None = None
        self._shape: Profile | None = None

    def __call__(self, event: events.Event) -> None:
        if isinstance(event, _EFFECTS):
            self._effects.append(event)

    async def describe(self, tree: Tree, caller: OpenCall, name: str, arguments: str) -> Description | None:
        return Description(name, mistake="a recipe imports each tool from repl_plan.cells") if caller.is_main else None

    async def next_cell(self, tree: Tree, call: OpenCall) -> Draft | None:
        if not call.is_main:
            return None
        if call.cells:
            await self._after_failure(tree, call)
        else:
            await self._before_first_cell(tree, call)
        return Draft(self._recipe.as_cell(tree.repls.inputs, copies=self._use.may_mend), "method")

    async def review(self, tree: Tree, call: OpenCall, ending: Answered | Failed) -> str | None:
        if not (call.is_main and isinstance(ending, Answered)):
            return None
        expected = self._recipe.header.answer
        difference = expected and shapes.shape_difference(expected, ending.value)
        if difference or not expected:
            self._shape = shapes.shape_of(ending.value, self._recipe.names)
        return None if self._use.on_drift == "accept" else difference or None

    async def profiles(self, tree: Tree) -> dict[str, Profile]:
        """Of what the header describes, or will. They are taken once, unless the recipe is mended."""
        if self._profiles is None:
            recipe = self._recipe
            names = [name for name in recipe.parameters if name in tree.repls.inputs] + recipe.paths
            if self._use.on_drift != "accept":
                names = [name for name in names if name in recipe.header.inputs]
            self._profiles = await tree.kernel.profiles(names, recipe.literals) if names else {}
        return self._profiles

    def text_to_keep(self) -> str | None:
        """After a run that has finished: the file as it should be from now on, if that is otherwise."""
        is_accepted = self._use.on_drift == "accept"
        if self._profiles is None or not (is_accepted or self._tries):
            return None
        values = {"inputs": self._inputs_to_keep(self._profiles) or None}
        if is_accepted and self._shape:
            values["answer"] = self._shape
        text = with_values(self._recipe.text, values)
        return None if text == self._use.recipe.text else text

    def _inputs_to_keep(self, found: dict[str, Profile]) -> dict[str, Profile]:
        """A profile that still holds stays, with any edits that a person made to it."""
        recipe = self._recipe
        marks = (each for each in self._effects if isinstance(each, events.Marked) and each.kind == "write")
        paths = {name: found[name] for name in recipe.paths if name in found}
        sources = sources_among(paths, recipe.tree, [os.path.relpath(each.target) for each in marks])
        others = paths.keys() - sources.keys()
        kept = {name: each for name, each in recipe.header.inputs.items() if name not in others}
        for name, profile in (found | sources).items():
            if name not in others and (self._tries or name not in kept or drift.differences(name, kept[name], profile)):
                kept[name] = drift.to_keep(profile, kept.get(name, {}))
        return kept

    async def _before_first_cell(self, tree: Tree, call: OpenCall) -> None:
        recipe, on_drift = self._recipe, self._use.on_drift
        if reason := recipe.header.not_tried:
            text = f"{recipe.name} was not fully tried, since {reason}; check its answer, then remove not_tried from it"
            tree.emit(events.Notice(text=text, is_warning=True))
        has_inputs = tree.repls.inputs or (read_in(recipe.tree) and not recipe.header.answer)
        if has_inputs and not (recipe.header.inputs or on_drift == "accept"):
            tree.emit(
                events.Notice(text=f"{recipe.name} does not describe its inputs; --accept adds that, to check them")
            )
        found = await self.profiles(tree)
        expected = {name: each for name, each in recipe.header.inputs.items() if name in found}
        differences = [each for name in expected for each in drift.differences(name, expected[name], found[name])]
        if not differences:
            return
        problem = _in_one_line(differences)
        if on_drift == "accept":
            tree.emit(events.Notice(text=f"accepted: {problem}"))
        elif on_drift == "mend" or (on_drift == "mend form" and all(each.is_structural for each in differences)):
            await self._mend(tree, call, "; ".join(each.text for each in differences))
        else:
            raise self._stop(problem, offers=["accept", "mend"])

    async def _after_failure(self, tree: Tree, call: OpenCall) -> None:
        error = call.cells[-1].error or "it gave no answer"
        rejection = rejection_in(error)
        problem = rejection or _placed(error, self._recipe)
        if self._effects or not self._use.may_mend:
            raise self._stop(problem, offers=["accept", "mend"] if rejection and self._shape else ["mend"])
        await self._mend(tree, call, problem)

    async def _mend(self, tree: Tree, call: OpenCall, problem: str) -> None:
        assert self._asker
        before, flaw = self._recipe, ""
        while self._tries < TRIES:
            self._tries += 1
            tree.emit(events.Notice(text=f"mending {before.name}: {one_line(problem, 300)}"))
            values = {"code": without_header(before.text), "inputs": call.arguments, "shape": before.header.answer}
            code = await ask_for_recipe(self._asker, call, "mend", problem=problem + flaw, **values)
            if not code.strip():
                break
            try:
                self._recipe = _repair_of(before, code)
            except UsageError as error:
                flaw = f". An earlier repair would not do: {error}"
                continue
            self._profiles = None
            await self.profiles(tree)
            return
        raise self._stop(f"{problem}; the model did not mend that", offers=[])

    def _stop(self, problem: str, offers: list[OnDrift]) -> GiveUp:
        text = f"{self._recipe.name} stopped: {one_line(problem, 1_000)}"
        if self._effects:
            return GiveUp(f"{text}. Nothing was run again, since it already {'; '.join(effects_in(self._effects))}")
        self._use.offers[:] = offers if self._use.on_drift == "stop" else []
        return GiveUp(text)


def _repair_of(before: Recipe, code: str) -> Recipe:
    repair = Recipe.parse(with_header_of(before.text, code), before.name)
    if repair.parameters != before.parameters or not set(repair.tools) <= set(before.tools):
        raise UsageError("it changed the parameters of main, or the tools")
    if lost := sorted(before.outputs - set(repair.literals)):
        raise UsageError(f"it no longer writes {lost[0]!r}")
    if changed := sorted(_declarations(before) - _declarations(repair)):  # It would lose its answers and corrections.
        raise UsageError(f"it must keep this just as it was: {changed[0]}")
    if ast.dump(repair.tree) == ast.dump(before.tree):
        raise UsageError("it changed nothing")
    return repair


def _declarations(recipe: Recipe) -> set[str]:
    return {ast.unparse(node) for node in declared_in(recipe.tree)}


def _in_one_line(differences: list[drift.Difference]) -> str:
    told = [each.text for each in differences[:_DIFFERENCES_TOLD]]
    if more := len(differences) - len(told):
        told.append(f"and {counted(more, 'more difference')}")
    return "; ".join(told)


def _placed(error: str, recipe: Recipe) -> str:
    """A cell's error, with the deepest line of the recipe in place of its frames."""
    lines = error.partition("\nNothing is lost:")[0].split("\n")
    numbers = [int(frame[1]) for line in lines if (frame := _FRAME.fullmatch(line))]
    own = [number for number in numbers if number <= recipe.text.rstrip().count("\n") + 1]
    message = " ".join(line for line in lines if not _FRAME.fullmatch(line))
    return f"line {own[-1]}: {message}" if own else message
