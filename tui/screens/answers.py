"""A function's answers as a table, in which the user corrects them."""

from collections.abc import Callable

from repl_plan._util.text import one_line
from repl_plan.learning.functions.corrections import Change, Review, answer_text
from repl_plan.pool.answers import Answer

from ..tables import Table
from .dialogs import Field, Filled, Form
from .viewing import TableDialog


class AnswersDialog(TableDialog):
    ENTER = "correct"

    def __init__(self, review: Review) -> None:
        self.corrections: list[Answer] = []
        self._review = review
        self._answers = review.answers()
        super().__init__(f"{review.function.name}: {review.function.description}", self._table())

    def _table(self) -> Table:
        rows = [[answer_text(each.value), each.giver.replace("person", "you"), each.argument] for each in self._answers]
        return Table(["answer", "by", "argument"], rows)

    def choose(self, index: int) -> None:
        answer, function = self._answers[index], self._review.function

        def correct(filled: Filled) -> Callable[[], object]:
            [self._answers[index]] = self._review.correct(
                [Change(answer.argument, filled.values["answer"], answer.key)]
            )
            self.corrections.append(self._answers[index])
            self.table = self._table()
            return self.redraw

        field = Field("answer", "Answer", answer_text(answer.value))
        about = f"{one_line(answer.argument, 2_000)}\n\nThe type is {one_line(function.returns, 500)}."
        self.app.push_screen(Form(f"Correct {function.name}", [field], correct, verb="Correct", about=about))
