"""`refine` on a recipe's function: its docstring is rewritten from its mistakes, and scored on other rows."""

import ast
import hashlib
import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from difflib import unified_diff
from pathlib import Path
from typing import Any, ClassVar

from repl_plan._util.files import read_bytes
from repl_plan._util.folders import absolute
from repl_plan._util.nesting import walk
from repl_plan._util.text import counted
from repl_plan.chat import Schema
from repl_plan.errors import ReplPlanError, UsageError
from repl_plan.learning.functions.corrections import Review, answer_text
from repl_plan.learning.functions.scores import Labelled, Labels, Score
from repl_plan.library.declaration import with_contract
from repl_plan.library.held_out import OuterRun
from repl_plan.library.labels import labels_in_file, possible_labels
from repl_plan.library.scoring import Scoring
from repl_plan.library.stored import StoredDeclaration
from repl_plan.methods.refine import docstrings
from repl_plan.methods.refine.loop import Rotation, Version, refined
from repl_plan.plugins.procedure import ProcedureContext
from repl_plan.pool.answers import Function
from repl_plan.pool.store import Store
from repl_plan.prompt.direct_replies import read_values
from repl_plan.recipes.program import RecipeUse
from repl_plan.recipes.recipe import Recipe
from repl_plan.runtime.contracts import answer_key
from repl_plan.runtime.stops import LimitReached
from repl_plan.session.front_end import FrontEnd
from repl_plan.session.job import Job
from repl_plan.session.resources import open_store
from repl_plan.values.return_types import return_type_from

FEWEST_ROWS = 10
_RULES = "Rules"
"""The head of the one line of a function whose type does not name its answers."""
_ROWS_SHOWN = 20
_INTRUDERS_SHOWN = 4
_PHRASE = {"type": "string", "maxLength": 60}
_OTHER_PHRASES = 4
_SENTENCES = {"type": "array", "items": {"type": "string", "maxLength": 200}, "minItems": 1, "maxItems": 6}
_MOST_PARTS = 10_000


@dataclass(frozen=True, kw_only=True)
class Reword:
    """The procedure of `refine --function`."""

    name: ClassVar[str] = "reword"

    file: str
    function: Function
    shown: list[Labelled]
    held_out: list[Labelled]
    rounds: int
    patience: int

    def tools(self) -> Sequence[Callable[..., Any]]:
        return []

    async def carry_out(self, context: ProcedureContext) -> dict[str, Any]:
        job = Job(settings=context.tree.settings)
        with open_store(job) as store:
            work = _Rewording(self, context, job, store)
            start = await work.version("start", self.function.description)
            versions, best = await refined(
                [start], work.rewrite, work.version, rounds=self.rounds, patience=self.patience
            )
            diff = "" if best is start else self._write(context, best.text)
            if diff:
                work.put_in_use(best.text)
        return {
            "success": diff is not None,
            "docstring": best.text,
            "best": best.label,
            "curve": [
                {"label": each.label, "right": each.score.right, "interval": list(each.score.interval)}
                for each in versions
            ],
            "held_out": len(self.held_out),
            "diff": diff or "",
        }

    def _write(self, context: ProcedureContext, docstring: str) -> str | None:
        """Into the file as it is now. Gives the diff, or None if it could not."""
        function, name = self.function, Path(self.file).name
        try:
            before = docstrings.source_of(read_bytes(self.file), name)
            after = docstrings.with_docstring(before, function.name, function.description, docstring, name)
            context.rewrite(Path(self.file), after)
        except ReplPlanError as error:  # The wording is still in the answer.
            context.say(f"{name} was not updated: {error}", is_warning=True)
            return None
        return "\n".join(unified_diff(before.splitlines(), after.splitlines(), name, name, n=1, lineterm=""))


@dataclass(frozen=True)
class _Row:
    """As the model that rewrites sees it."""

    data: str
    label: str
    answer: str

    @property
    def is_wrong(self) -> bool:
        return self.answer != self.label


class _Rewording:
    def __init__(self, task: Reword, context: ProcedureContext, job: Job, store: Store) -> None:
        self._task = task
        self._context = context
        self._job = job
        self._store = store
        self._outer = OuterRun(context.asker.router, context.ledger)
        self._rotation = Rotation()
        self._choices = possible_labels(task.function)
        self._heads = self._choices or [_RULES]
        self._texts = [_longest_text(row) for row in (*task.shown, *task.held_out)]

    async def version(self, label: str, docstring: str) -> Version[Score]:
        score = await self._score(docstring, self._task.held_out)
        self._context.say(f"{label}: right on {score.right} of {counted(score.rows, 'held-out row')}")
        return Version(label, docstring, score, (score.right,))

    async def rewrite(self, best: Version[Score], setbacks: Sequence[Version[Score]]) -> str | None:
        """Only the lines that are missing, or have a part in a mistake."""
        score = await self._score(best.text, self._task.shown)
        if not score.mistakes:
            self._context.say(f"{best.label} is right on every row that the model may see, so they can teach no more")
            return None
        given = {each["argument"]: each["answer"] for each in score.mistakes}
        labels = [(row, answer_text(row.label)) for row in self._task.shown]
        rows = [_Row(row.data or "", label, given.get(row.argument, label)) for row, label in labels]
        lines, texts = docstrings.lines_in(best.text, self._heads), {}
        for head in self._heads:
            own = [row for row in rows if row.label == head or not self._choices]
            intruders = [row for row in rows if row.answer == head != row.label and self._choices]
            if own and (head not in lines or intruders or any(row.is_wrong for row in own)):
                tried = {docstrings.lines_in(each.text, self._heads).get(head): None for each in setbacks}
                values = {
                    "docstring": best.text,
                    "has_line": head in lines,
                    "tried": [line for line in tried if line and line != lines.get(head)],
                }
                texts[head] = await self._line(head, own, intruders, values)
        return docstrings.with_lines(best.text, self._heads, {head: text for head, text in texts.items() if text})

    def put_in_use(self, docstring: str) -> None:
        """So that `score` and `pool correct` mean the wording that the file has now."""
        function, domain, answers = _worded(self._task.function, docstring), self._job.pool_domain, self._store.answers
        if run := answers.last_run(domain, function.contract):
            with self._store.transaction():
                answers.put_function(domain, function, run)

    async def _line(self, head: str, own: list[_Row], intruders: list[_Row], values: dict[str, Any]) -> str:
        rows = self._take([row for row in own if row.is_wrong], _ROWS_SHOWN * 3 // 4)
        rows += self._take([row for row in own if not row.is_wrong], _ROWS_SHOWN - len(rows))
        values = values | {"head": head, "rows": rows, "intruders": self._take(intruders, _INTRUDERS_SHOWN)}
        role, schema, separator = (
            ("covers", _subjects_of(len(rows)), ", ") if self._choices else ("rules", _SENTENCES, ". ")
        )
        reply = await self._context.ask(role, schema=schema, function=self._task.function, **values)
        said = read_values(reply, 1, None).get(0)
        if not isinstance(said, list | dict):
            self._context.say(f"the reply for {head} could not be read, so that line stays as it was")
            return ""
        others = {docstrings.words_of(each.replace("_", " ")) for each in self._choices if each != head}
        phrases = [each for each in _texts_in(said) if docstrings.words_of(each.replace("_", " ")) not in others]
        return docstrings.as_line(phrases, self._texts, separator)

    def _take(self, rows: list[_Row], count: int) -> list[_Row]:
        return self._rotation.take(rows, count, lambda row: row.data)

    async def _score(self, docstring: str, rows: Sequence[Labelled]) -> Score:
        """The pool keeps each answer under its wording, so none is paid for twice."""
        function = _worded(self._task.function, docstring)
        declaration = StoredDeclaration(function)
        keyed = [replace(row, key=answer_key(function.contract, row.data or "", {})) for row in rows]
        labels = declaration.with_calls(Labels(keyed, []))
        try:
            score = await Scoring(declaration, labels, self._store, self._job, FrontEnd(), outer=self._outer).run()
        except ReplPlanError as error:
            raise error.__cause__ if isinstance(error.__cause__, LimitReached) else error from None
        if score.failed:
            self._context.say(f"{counted(score.failed, 'row')} got no answer, which counts as wrong", is_warning=True)
        return score


def function_in(recipe: Recipe, name: str, job: Job) -> Function:
    """As a run of the recipe would have it. None of the recipe's code runs for that."""
    docstrings.source_of(read_bytes(recipe.name), recipe.name)
    if not os.access(absolute(recipe.name), os.W_OK):
        raise UsageError(f"cannot write {recipe.name}: it is read-only")
    node = docstrings.declaration_in(recipe.tree, name, recipe.name)
    assert node.returns
    description = ast.get_docstring(node) or ""
    if kind := return_type_from(ast.unparse(_without_alias(node.returns, recipe.tree))):
        returns, schema = kind.text, kind.schema
    else:
        with open_store(job) as store:
            known = store.answers.functions(job.pool_domain, name)
        if not known:
            raise UsageError(f"only a run can work out the return type of {name}, so run {recipe.name} once first")
        returns, schema = known[0][1].returns, known[0][1].schema
    function = Function(
        name=name,
        contract="",
        description=description,
        returns=returns,
        schema=schema,
        parameters=[each.arg for each in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)],
        tasks=list(RecipeUse(recipe=recipe).tasks_of(name)),
        instructions=job.settings.instructions,
    )
    return with_contract(function)


def read_labels(path: Path, encoding: str | None, function: Function) -> Labels:
    with Store(None) as store:  # The function need not have run.
        store.answers.put_function("labels", function, run="")
        labels = labels_in_file(path, encoding, Review(store, function.name))
    if len(labels.rows) < FEWEST_ROWS:
        raise UsageError(f"{path} has {counted(len(labels.rows), 'row')}; it takes {FEWEST_ROWS} to compare wordings")
    return labels


def halves(rows: Sequence[Labelled]) -> tuple[list[Labelled], list[Labelled]]:
    """The rows to show and those to hold out. Each gets half of every label, whatever the file's order."""
    mixed = sorted(rows, key=lambda row: hashlib.sha256(ascii(row.argument).encode()).digest())
    by_label = sorted(mixed, key=lambda row: answer_text(row.label))
    shown = {row.argument for row in by_label[::2]}
    # Not by label, or a row's neighbours in a batch would hint at its answer.
    return [row for row in mixed if row.argument in shown], [row for row in mixed if row.argument not in shown]


def _worded(function: Function, docstring: str) -> Function:
    return with_contract(replace(function, description=docstring))


def _without_alias(annotation: ast.expr, tree: ast.Module) -> ast.expr:
    for statement in reversed(tree.body):
        match statement:
            case ast.Assign([ast.Name(name)], value) if name == ast.unparse(annotation):
                return value
    return annotation


def _longest_text(row: Labelled) -> str:
    """Of several arguments, that is the one that makes it a row of the data."""
    return max(_texts_in(json.loads(row.data or "null")), key=len, default=row.argument)


def _texts_in(value: Any) -> list[str]:
    return [each for each in walk([value], (dict, list), _MOST_PARTS) if isinstance(each, str)]


def _subjects_of(rows: int) -> Schema:
    """One for each row, and a few more."""
    fields: dict[str, Any] = {str(number): _PHRASE for number in range(1, rows + 1)}
    fields["others"] = {"type": "array", "items": _PHRASE, "maxItems": _OTHER_PHRASES}
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
