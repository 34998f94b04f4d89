"""Scoring a function: the answer that the model gives each labelled row unaided, beside the label."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

from repl_plan._util import folders
from repl_plan._util.text import counted
from repl_plan.errors import ReplPlanError, UsageError
from repl_plan.journal.runs import remove_run
from repl_plan.learning.functions.corrections import answer_text
from repl_plan.learning.functions.sampling import Sample
from repl_plan.learning.functions.score_text import interval_text
from repl_plan.learning.functions.scores import FAILED, FEWEST_ROWS, Labelled, Labels, Score, tally
from repl_plan.learning.functions.store import SessionAnswers
from repl_plan.library.declaration import Declaration, with_contract
from repl_plan.library.held_out import HeldOutService, OuterRun
from repl_plan.library.labels import labels_given, possible_labels
from repl_plan.library.rounds import Round
from repl_plan.library.stored import StoredDeclaration
from repl_plan.pool.answers import Function
from repl_plan.pool.database import PoolError
from repl_plan.pool.store import Store
from repl_plan.runtime.contracts import answer_key
from repl_plan.session.front_end import FrontEnd
from repl_plan.session.job import Job
from repl_plan.session.keywords import job_and_front_end
from repl_plan.session.resources import open_store
from repl_plan.values.cited import names_cited, without_quotes
from repl_plan.values.encoding import encode_plain
from repl_plan.values.return_types import WrongAnswer

_DECIMAL_IN_A_SCHEMA = '{"type": "number"}, {'


async def score_stored(function: Function, labels: Labels, store: Store, job: Job, front: FrontEnd) -> Score:
    """Of a function that the pool holds, under the standing instructions that it had."""
    declaration = StoredDeclaration(function)
    job = replace(job, settings=replace(job.settings, instructions=function.instructions))
    return await Scoring(declaration, declaration.with_calls(labels), store, job, front).run()


async def score_declared(
    declaration: Declaration,
    keywords: dict[str, Any],
    session: SessionAnswers,
    items: Iterable[Any] | None,
    labels: Iterable[Any] | None,
) -> Score:
    """Of a program's function, on its labels or else on its sample."""
    job, front = job_and_front_end(keywords)
    function = declaration.as_function(job.settings.instructions)
    with open_store(job) as store:
        if items is None and labels is None and not store.is_temporary:
            return await score_stored(function, Sample(store, job.pool_domain, function).labels(), store, job, front)
        if items is None or labels is None:
            raise UsageError("score takes items and their labels; or neither, for a reviewed sample in a pool")
        given = labels_given(declaration, function, items, labels)
        return await Scoring(declaration, given, store, job, front, session).run()


class Scoring:
    def __init__(
        self,
        declaration: Declaration,
        labels: Labels,
        store: Store,
        job: Job,
        front: FrontEnd,
        session: SessionAnswers | None = None,
        outer: OuterRun | None = None,
    ) -> None:
        """`session` has the answers of a program that keeps none in a pool, and gets the new ones."""
        self._declaration = declaration
        self._function = function = declaration.as_function(job.settings.instructions)
        self._labels = labels
        self._store = store
        self._domain = job.pool_domain
        self._may_write = job.settings.learn and not store.is_temporary
        self._has_decimals = _DECIMAL_IN_A_SCHEMA in json.dumps(function.schema)
        self._warnings = list(labels.warnings)
        self._earlier = store.answers.unaided(self._domain, {function.contract: [row.key for row in labels.rows]})
        session = SessionAnswers() if self._may_write or session is None else session
        corrections = store.answers.corrections(self._domain, function.contract)
        self._service = HeldOutService(declaration, job, front, session, self._earlier, corrections, labels.rows, outer)

    async def run(self) -> Score:
        """There is none if the work is stopped, since the rows that are left are no random ones."""
        rows = [row for row in self._labels.rows if row.call is not None]
        unasked = [row for row in self._labels.rows if row.call is None]
        given = self._given_in_runs(unasked)
        work = None
        try:
            work = await self._service.answer_all([row.call or {} for row in rows])
        finally:
            await self._service.aclose()
            self._keep(work)
        if work.stop_reason:
            kind = type(work.stop_reason) if isinstance(work.stop_reason, ReplPlanError) else ReplPlanError
            problem = f"there is no score, and another try pays only for the rest: {work.stop_reason}"
            raise kind(problem) from work.stop_reason
        given = [*(without_quotes(encode_plain(work.values.get(index, FAILED))) for index in range(len(rows))), *given]
        return self._score([*rows, *unasked], given, work)

    def _given_in_runs(self, rows: Sequence[Labelled]) -> list[Any]:
        """For rows whose arguments the pool does not hold whole."""
        given = {each.key: each.value for each in self._earlier}
        why = "the arguments are long, are files or are not plain data, so the pool cannot ask again"
        if lacking := sum(row.key not in given for row in rows):
            raise UsageError(f"in {counted(lacking, 'row')} {why}, and this wording has not answered them")
        if rows:
            self._warnings.append(
                f"in {counted(len(rows), 'row')} {why}: the last run's answers count, whoever gave them"
            )
        return [self._plain(given[row.key]) for row in rows]

    def _keep(self, work: Round | None) -> None:
        """Each new answer goes with the run that met its row, so that removing that run erases it."""
        run, runs = self._service.run, {row.key: row.run for row in self._labels.rows}
        new = [
            replace(each, giver="score", run=runs[each.key] or run)
            for each in self._service.new_answers()
            if each.key in runs
        ]
        if new and self._may_write:
            try:
                with self._store.transaction():
                    self._store.answers.put_scored_function(self._domain, self._function, new[0].run)
                    self._store.answers.put(self._domain, new)
            except PoolError as error:  # The score still stands.
                self._warnings.append(f"the new answers were not added to the pool: {error}")
        # Otherwise the journal would be only a second copy of other runs' rows, which nothing would erase.
        has_own_rows = not all(runs.values()) and (new or (work and work.ledger.usage.calls))
        if run and not (has_own_rows or (work and work.changes)):
            remove_run(folders.run_folder(run))

    def _score(self, rows: Sequence[Labelled], given: Sequence[Any], work: Round) -> Score:
        labels = [self._plain(row.label) for row in rows]
        verdicts = [
            (row.argument, answer_text(label), self._text(value, label))
            for row, label, value in zip(rows, labels, given, strict=True)
        ]
        figures = tally(verdicts, possible_labels(self._function))
        asked = len(work.calls) - work.served_by["memory"]
        changed = self._changed(rows, labels, given)
        if len(rows) < FEWEST_ROWS:
            self._warnings.append(
                f"with only {counted(len(rows), 'row')} this says little: the accuracy may be anywhere from "
                f"{interval_text(figures['interval'])}. Score {FEWEST_ROWS} or more"
            )
        if work.errors:
            reason = str(work.errors[min(work.errors)]).partition(": ")[2]
            self._warnings.append(f"{counted(len(work.errors), 'row')} failed, the first since: {reason}")
        if asked:
            self._warn_of_differences(rows[: len(work.calls)])
        return Score(
            name=self._function.name,
            model=self._service.model,
            sampled_from=self._labels.sampled_from,
            changed=changed,
            item_cost=self._item_cost(rows, asked, work.ledger.usage.cost),
            asked=asked,
            cost=work.ledger.usage.cost,
            warnings=self._warnings,
            **figures,
        )

    def _warn_of_differences(self, rows: Sequence[Labelled]) -> None:
        """Between how the rows were asked now, and how the function's runs answered them."""
        function, givers = self._function, {each.key: each.giver for each in self._earlier if each.giver != "score"}
        if others := sum(givers.get(row.key) in ("code", "classifier") for row in rows):
            self._warnings.append(
                f"a run answered {counted(others, 'row')} by code, by a classifier or at a temperature; "
                "what counts here is the model's answer now, with only the tools that the score was given"
            )
        if names_cited(function.returns) and not self._declaration.returns.cites:
            self._warnings.append(
                "the pool lacks the classes of this type, so the new answers' quotes were not checked"
            )
        if with_contract(function).contract != function.contract:
            self._warnings.append(
                f"the pool lacks the task or the instructions of {function.name}, so the model was not shown them; "
                "run the function once more"
            )

    def _changed(
        self, rows: Sequence[Labelled], labels: Sequence[Any], given: Sequence[Any]
    ) -> list[dict[str, str]] | None:
        """Since the other wording under which this model last answered any of the rows."""
        answers = self._store.answers
        others = {each.contract for _, each in answers.functions(self._domain, self._function.name)}
        keys = {
            contract: [answer_key(contract, row.data or "", {}) for row in rows]
            for contract in others - {self._function.contract}
        }
        found = [each for each in answers.unaided(self._domain, keys) if each.model in self._service.model_ids]
        if not found:
            return None
        before = {each.data: each.value for each in found if each.contract == found[-1].contract}
        if len(before) < len(rows):
            self._warnings.append(
                f"the last wording answered only {len(before):,} of the rows, so only those are compared"
            )
        changed = []
        for row, label, value in zip(rows, labels, given, strict=True):
            if row.data in before and not self._is_same(old := self._plain(before[row.data]), value):
                texts = {"before": self._text(old, label), "answer": self._text(value, label)}
                changed.append({"argument": row.argument, "label": answer_text(label), **texts})
        return changed

    def _item_cost(self, rows: Sequence[Labelled], asked: int, paid: float | None) -> float | None:
        """Over the rows that were paid for now, and those whose earlier cost is known."""
        known, asked_again = self._service.known, {each.key for each in self._service.new_answers()}
        remembered = [known[row.key] for row in rows if row.key in known and row.key not in asked_again]
        costs = [each.cost for each in remembered if each.cost is not None]
        return None if paid is None or not (asked or costs) else (paid + sum(costs)) / (asked + len(costs))

    def _plain(self, value: Any) -> Any:
        """As the type would have it, such as a set in order. A cited value is judged without its quote."""
        with suppress(WrongAnswer):
            value = encode_plain(self._declaration.returns.restore(value))
        return without_quotes(value)

    def _text(self, answer: Any, label: Any) -> str:
        """The label's own text, if the answer is right."""
        return answer_text(label if self._is_same(answer, label) else answer)

    def _is_same(self, one: Any, other: Any) -> bool:
        """A Decimal is written as a number or as a text, and 19.90 is 19.9."""
        if isinstance(one, dict) and isinstance(other, dict):
            return one.keys() == other.keys() and all(self._is_same(one[name], other[name]) for name in one)
        if isinstance(one, list) and isinstance(other, list):
            return len(one) == len(other) and all(map(self._is_same, one, other))
        with suppress(ArithmeticError):
            if self._has_decimals and Decimal(str(one)) == Decimal(str(other)):
                return True
        return bool(one == other)
