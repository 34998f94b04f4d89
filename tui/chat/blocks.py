"""The pieces of a conversation, and how each looks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.strip import Strip

from repl_plan import events
from repl_plan._util.text import clip, counted
from repl_plan.cli.display.batches import progress_text
from repl_plan.cli.display.diffs import coloured
from repl_plan.journal.nodes import State
from repl_plan.prompt.history import OVERTAKEN, STOPPED

from ..look import MUTED, STATES, line, plain, python
from ..tables import Table
from ..widgets.page import wrapped
from ..widgets.pane import fitted, strip_of

_INDENT = 2
_LONGEST_OUTPUT = 2_500
_LONGEST_TEXT = 20_000
_LINES_OF_A_PASTE = 12
_ITEMS_SHOWN = 30
_FIGURE_SIZE = 72, 16
_BAR_WIDTH = 20
_PREPARATION = re.compile(r"^(?: *#.*|(?:import|from) [^;\n]*$|(?:def|class) .*(?:\n(?:[ )].*)?$)*)\n?", re.M)


class Block:
    """It keeps its lines until the width changes, or `changed` is called."""

    has_gap: ClassVar[bool] = True
    """Whether a blank line comes before it."""
    _drawn: tuple[int, list[Strip]] = 0, []

    @property
    def mark(self) -> Text:
        return Text()

    @property
    def can_open(self) -> bool:
        return False

    def draw(self, width: int) -> list[Strip]:
        raise NotImplementedError

    def lines(self, width: int) -> list[Strip]:
        if self._drawn[0] != width:
            first, rest = fitted(self.mark, _INDENT), fitted(Text(), _INDENT)
            body = self.draw(max(width - _INDENT, 4))
            self._drawn = width, [Strip.join([rest if number else first, each]) for number, each in enumerate(body)]
        return self._drawn[1]

    def changed(self) -> None:
        self._drawn = 0, []


@dataclass(eq=False)
class Note(Block):
    """From the app, not from the model."""

    text: Text

    def draw(self, width: int) -> list[Strip]:
        return wrapped([self.text], width)


class Caption(Note):
    has_gap = False


@dataclass(eq=False)
class Said(Block):
    """By the user."""

    text: str
    is_waiting: bool = False

    @property
    def mark(self) -> Text:
        return Text(">", MUTED if self.is_waiting else "bold blue")

    def draw(self, width: int) -> list[Strip]:
        rows = clip(self.text, _LONGEST_OUTPUT).split("\n")
        texts = [plain(row, MUTED if self.is_waiting else "bold blue") for row in rows]
        if (excess := len(rows) - _LINES_OF_A_PASTE) > 1:
            texts[_LINES_OF_A_PASTE // 2 : -_LINES_OF_A_PASTE // 2] = [Text(f"… {excess:,} more lines", MUTED)]
        return wrapped(texts, width)


@dataclass(eq=False)
class Prose(Block):
    """By the model: beside a cell, as a question, or as the answer."""

    text: str
    sign: Text = field(default_factory=Text)

    @property
    def mark(self) -> Text:
        return self.sign

    @property
    def can_open(self) -> bool:
        return len(self.text) > _LONGEST_TEXT

    def draw(self, width: int) -> list[Strip]:
        from ..widgets.markdown import markdown_lines

        rest = [Text(f"… {len(self.text) - _LONGEST_TEXT:,} more characters · /open shows them", MUTED)]
        return markdown_lines(self.text[:_LONGEST_TEXT], width) + wrapped(rest * self.can_open, width)


@dataclass(eq=False)
class Data(Block):
    """An answer that is neither a text nor a table."""

    value: object
    sign: Text

    @property
    def mark(self) -> Text:
        return self.sign

    @property
    def can_open(self) -> bool:
        return isinstance(self.value, list | dict) and bool(self.value)

    def text(self, width: int, most_items: int | None = None) -> str:
        from rich.pretty import pretty_repr

        return pretty_repr(self.value, max_width=width, indent_size=2, max_length=most_items)

    def draw(self, width: int) -> list[Strip]:
        return wrapped([python(clip(self.text(width, _ITEMS_SHOWN), _LONGEST_OUTPUT))], width)


@dataclass(eq=False)
class TableBlock(Block):
    table: Table
    sign: Text

    @property
    def mark(self) -> Text:
        return self.sign

    @property
    def can_open(self) -> bool:
        return True

    def draw(self, width: int) -> list[Strip]:
        return [fitted(text, width) for text in self.table.preview(width, "/open scrolls")]


@dataclass(eq=False)
class Figure(Block):
    png: str
    path: Path

    @property
    def can_open(self) -> bool:
        return True

    def draw(self, width: int) -> list[Strip]:
        from ..widgets.pictures import picture_lines

        picture = picture_lines(self.png, min(width, _FIGURE_SIZE[0]), _FIGURE_SIZE[1])
        return [*picture, strip_of(Text("/open enlarges it", MUTED))]


@dataclass(eq=False)
class CellBlock(Block):
    """A cell of `main`: one line, until it is unfolded."""

    has_gap = False

    started: events.CellStarted
    finished: events.CellFinished | None = None
    calls: int = 0
    """Of children."""
    effects: list[str] = field(default_factory=list)
    is_stopped: bool = False
    is_unfolded: bool = False

    @property
    def can_open(self) -> bool:
        return True

    @property
    def _state(self) -> State:
        error = self.finished.error if self.finished else None
        if self.is_stopped or error in (STOPPED, OVERTAKEN):
            return "stopped"
        return "running" if not self.finished else "failed" if error else "answered"

    def draw(self, width: int) -> list[Strip]:
        mark, outcome = Text(*STATES[self._state]), self._outcome()
        if self.is_unfolded:
            heading = Text.assemble(mark, (f" cell {self.started.step}  ", MUTED), outcome)
            guide = strip_of(Text("│ ", MUTED))
            return [fitted(heading, width), *(Strip.join([guide, row]) for row in wrapped(self._whole(), width - 2))]
        outcome.truncate(width // 2, overflow="ellipsis")
        code = line(_gist(self.started.code), MUTED)
        code.truncate(max(width - 2 - (outcome.cell_len and outcome.cell_len + 2), 1), overflow="ellipsis")
        return [fitted(Text.assemble(mark, " ", code, "  " if outcome else "", outcome), width)]

    def _outcome(self) -> Text:
        error = self.finished.error if self.finished else None
        if error == OVERTAKEN:
            return Text("not run: you wrote first", "yellow")
        if error and error != STOPPED:
            return line(next((row for row in error.splitlines() if not row.startswith("line ")), error), "red")
        if self.effects:
            return line(", ".join(self.effects), "yellow")
        return Text(counted(self.calls, "call"), "cyan") if self.calls else Text()

    def _whole(self) -> Iterator[Text]:
        yield python(clip(self.started.code, _LONGEST_TEXT))
        if self.finished and self.finished.output.strip():
            yield plain(clip(self.finished.output.rstrip(), _LONGEST_OUTPUT), MUTED)
        if self.finished and self.finished.error:
            yield plain(clip(self.finished.error, _LONGEST_OUTPUT), "red")


class CommandBlock(CellBlock):
    """The cell of a `!command`: what it printed."""

    @property
    def can_open(self) -> bool:
        return len(self._output) > _LONGEST_OUTPUT

    @property
    def _output(self) -> str:
        return self.finished.output.rstrip() if self.finished else ""

    def draw(self, width: int) -> list[Strip]:
        output = self._output if self.is_unfolded else clip(self._output, _LONGEST_OUTPUT)
        texts = [plain(output)] if output else []
        if self._state == "stopped":
            texts.append(Text.assemble(STATES["stopped"], (" it did not end", MUTED)))
        return wrapped(texts, width) if texts else []


def _gist(code: str) -> str:
    """The code on one line, without what only prepares."""
    gist = _PREPARATION.sub("", code[:_LONGEST_TEXT] + "\n").strip() or code
    return re.sub(r"(?<![:,(\[{\s])\n\s*(?![\s)\]}])", "; ", gist.strip())


@dataclass(eq=False)
class DiffBlock(Block):
    """What the cell above did to files: one line, until it is unfolded."""

    has_gap = False

    summary: str
    diff: str
    is_unfolded: bool = False

    @property
    def can_open(self) -> bool:
        return True

    def draw(self, width: int) -> list[Strip]:
        added, removed = (len(re.findall(rf"^[{sign}](?![{sign}]{{2}} )", self.diff, re.M)) for sign in "+-")
        counts = [(f"  +{added:,}", "green"), (f" -{removed:,}", "red")] if added or removed else []
        heading = Text.assemble(("▾ " if self.is_unfolded else "▸ ", MUTED), line(self.summary, "yellow"), *counts)
        if not self.is_unfolded:
            return [fitted(heading, width)]
        rows, guide = wrapped([coloured(clip(self.diff, _LONGEST_TEXT))], width - 2), strip_of(Text("│ ", MUTED))
        return [fitted(heading, width), *(Strip.join([guide, row]) for row in rows)]


@dataclass(eq=False)
class Batch(Block):
    """A `parallel`."""

    has_gap = False

    progress: events.Progressed
    is_stopped: bool = False

    def draw(self, width: int) -> list[Strip]:
        progress = self.progress
        bar = min(_BAR_WIDTH, width // 4)
        filled = bar * progress.done // progress.total if progress.total else bar
        colour = "yellow" if progress.failed or self.is_stopped else "green" if filled == bar else "blue"
        count = progress_text(replace(progress, served_by={}), stopped=self.is_stopped).removeprefix("parallel: ")
        counted_line = Text.assemble("  ", ("━" * filled, colour), ("─" * (bar - filled), MUTED), " ", count)
        served = served_text(progress.served_by.items())
        if counted_line.cell_len + served.cell_len + 2 <= width or not served:
            return [fitted(Text.assemble(counted_line, "  ", served), width)]
        return [fitted(counted_line, width), *wrapped([Text.assemble("  ", served)], width)]


def served_text(counts: Iterable[tuple[str, int]]) -> Text:
    return Text(" · ", MUTED).join(
        Text(f"{source} {count:,}", "magenta" if source == "model" else "green") for source, count in counts if count
    )


ANSWER, UNSURE, QUESTION = Text("●", "green"), Text("○", "yellow"), Text("?", "bold yellow")
