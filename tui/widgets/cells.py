"""One REPL's cells and outputs. Only those near the cursor are laid out."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.events import Click
from textual.geometry import Region
from textual.strip import Strip

from repl_plan import events
from repl_plan._util.text import clip, counted
from repl_plan.journal.nodes import Node
from repl_plan.kernel.protocol import MAIN
from repl_plan.outputs.tables import as_table

from ..event_text import event_text, result_text
from ..feeds import Feed
from ..look import MUTED, plain, reply
from ..tables import Table
from .markdown import markdown_lines
from .page import Page, wrapped
from .pane import strip_of
from .pictures import picture_lines

_CELLS_AROUND = 12
_STEPS_SHOWN = 12
_LONGEST_TEXT = 2_500
_FIGURE_HEIGHT = 16
_STEPS = (events.Acted, events.Batched, events.ToolStarted, events.ToolFinished)
_BETWEEN_CELLS = (events.CallStarted, events.Interjected, events.Remarked)
_GUTTER, _CURSOR = strip_of(Text(" ")), strip_of(Text("▎", "blue"))


class Cells(Page):
    """The pane of one REPL's cells."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("home", "edge(-1)", show=False),
        Binding("end", "edge(1)", show=False),
        Binding("enter", "screen.whole_cell", show=False),
    ]

    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self._feed = feed
        self._run_tree = feed.tree
        self._node: Node | None = None
        self._moment = 0
        self._title = Text()
        self._chosen: int | None = None
        """An index into the node's cells. None keeps to the latest."""
        self._owners: list[int | None] = []
        """For each line, the index of its cell."""
        self._shown: object = None
        self._event_strips = lru_cache(maxsize=1_000)(self._wrap_event)

    @property
    def cell(self) -> events.CellStarted | None:
        return self._run_tree.cell(self._node.cells[self._cursor]) if self._node and self._count else None

    @property
    def _count(self) -> int:
        return bisect_left(self._node.cells, self._moment) if self._node else 0

    @property
    def _cursor(self) -> int:
        return self._count - 1 if self._chosen is None else min(self._chosen, self._count - 1)

    def whole_cell(self) -> Iterator[Text]:
        if self._node and self._count:
            for position in self._entries(self._node, self._cursor, self._cursor + 1):
                yield from event_text(self._run_tree, event := self._run_tree.history[position], sys.maxsize)
                if isinstance(event, events.Acted):
                    yield plain(event.action.observation, MUTED)

    def show_moment(self, node: Node | None, moment: int, title: Text) -> None:
        if node is not self._node:
            self._chosen = None
        keeps_to_end = node is not self._node or (self._chosen is None and self.is_vertical_scroll_end)
        self._node, self._moment, self._title = node, moment, title
        shown = title, node, node and bisect_left(node.entries, moment), list(self._tail())
        if shown != self._shown:
            self._shown = shown
            self._fill()
            if keeps_to_end:
                self._reveal_cursor()

    def lay_out(self) -> None:
        self._fill()
        self._reveal_cursor()

    def action_move(self, cells: int) -> None:
        self.choose(self._cursor + cells)
        self._reveal_cursor()

    def action_edge(self, direction: int) -> None:
        self.action_move(direction * self._count)

    def on_click(self, click: Click) -> None:
        offset = click.get_content_offset(self)
        index = len(self._owners) if offset is None else self.scroll_offset.y + offset.y
        if index < len(self._owners) and (owner := self._owners[index]) is not None:
            self.choose(owner)
            self._reveal_cursor()

    def choose(self, index: int) -> None:
        self._chosen = None if index >= self._count - 1 else max(index, 0)
        self._fill()

    def _reveal_cursor(self) -> None:
        if self._chosen is None:
            self.scroll_to(y=self.max_scroll_y, animate=False, force=True, immediate=True)
        elif (cursor := self._cursor) in self._owners:
            top = self._owners.index(cursor) if cursor else 0
            lines = Region(
                0, top, 1, min(self._owners.index(cursor) + self._owners.count(cursor) - top, self.size.height)
            )
            self.scroll_to_region(lines, animate=False, force=True, immediate=True, x_axis=False)

    def _fill(self) -> None:
        if (width := self.scrollable_content_region.width - 1) < 1:
            return
        lines = [(owner, strip) for owner, strips in self._blocks(width) for strip in strips]
        cursor = self._cursor
        self._owners = [owner for owner, _ in lines]
        self.set_strips([Strip.join([_CURSOR if owner == cursor else _GUTTER, strip]) for owner, strip in lines])
        self.set_titles(self._title, f"cell {cursor + 1:,} of {self._count:,}" if self._count else "")

    def _blocks(self, width: int) -> Iterator[tuple[int | None, list[Strip]]]:
        def left_out(count: int, noun: str) -> list[Strip]:
            return wrapped([Text(f"… {counted(count, noun)}", f"italic {MUTED}")], width) if count > 0 else []

        if node := self._node:
            first, last = max(self._cursor - _CELLS_AROUND, 0), self._cursor + _CELLS_AROUND + 1
            yield None, left_out(first, "earlier cell")
            for are_steps, group in groupby(self._entries(node, first, last), self._is_step):
                positions = list(group)
                if are_steps and len(positions) > _STEPS_SHOWN:
                    yield bisect_right(node.cells, positions[0]) - 1, left_out(len(positions) - _STEPS_SHOWN, "step")
                    positions = positions[-_STEPS_SHOWN:]
                for position in positions:
                    event, strips = self._run_tree.history[position], self._event_strips(position, width)
                    if isinstance(event, events.CellStarted):  # Its blank line belongs to no cell.
                        yield None, strips[:1]
                        strips = strips[1:]
                    is_apart = isinstance(event, _BETWEEN_CELLS) or not self._count
                    yield None if is_apart else bisect_right(node.cells, position) - 1, strips
            yield None, left_out(self._count - last, "later cell")
        yield None, wrapped(self._tail(), width)

    def _entries(self, node: Node, first_cell: int, last_cell: int) -> list[int]:
        start = node.cells[first_cell] if first_cell else 0
        end = node.cells[last_cell] if last_cell < self._count else self._moment
        return node.entries[bisect_left(node.entries, start) : bisect_left(node.entries, end)]

    def _is_step(self, position: int) -> bool:
        return isinstance(self._run_tree.history[position], _STEPS)

    def _wrap_event(self, position: int, width: int) -> list[Strip]:
        event = self._run_tree.history[position]
        if isinstance(event, events.CallFinished) and event.repl == MAIN and (shown := _rendered(event.answer, width)):
            is_unsure = self._run_tree.doubt_about(event)
            heading = Text("? answer (unsure)", "bold yellow") if is_unsure else Text("✓ answer", "bold green")
            return [strip_of(heading), *shown]
        figures = event.figures if isinstance(event, events.CellFinished) else ()
        pictures = [strip for png in figures for strip in picture_lines(png, width, _FIGURE_HEIGHT)]
        return wrapped(event_text(self._run_tree, event, _LONGEST_TEXT), width) + pictures

    def _tail(self) -> Iterator[Text]:
        """What comes after the last event."""
        feed, tree, node = self._feed, self._run_tree, self._node
        if self._moment < tree.now:
            return
        if node and node.path in feed.streaming:
            yield Text.assemble("\n", reply(clip(feed.streaming[node.path], _LONGEST_TEXT)), ("▌", "magenta"))
        elif node and node.path in feed.held:
            yield Text("\npaused before the next cell", "yellow")
        elif feed.is_growing and not feed.stops:
            yield plain(f"\n{feed.notice}", MUTED)
        if (result := tree.result.latest) and not (node and node.parent):
            yield result_text(result)
        if feed.error:
            yield plain(f"\nerror: {feed.error}", "bold red")


def _rendered(answer: object, width: int) -> list[Strip]:
    """A table, or a text of several lines. Anything else is clearer as its `repr`."""
    if table := as_table(answer):
        return wrapped(Table(table.columns, table.rows).preview(width, "enter shows all"), width)
    return markdown_lines(clip(answer, _LONGEST_TEXT), width) if isinstance(answer, str) and "\n" in answer else []
