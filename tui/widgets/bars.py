"""The one-line displays: the headline, the budget and the timeline."""

from rich.text import Text
from textual.events import MouseDown, MouseEvent, MouseMove
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from repl_plan import events
from repl_plan._util.text import dollars
from repl_plan.cli.display.batches import progress_text
from repl_plan.journal.run_tree import RunTree

from ..feeds import Feed
from ..look import MUTED, compact, line, model_name, status_colour
from ..playhead import Playhead
from .pane import fitted

_GAUGE_WIDTH = 6
_NEARLY_SPENT = 0.8


class Bar(Widget):
    """One line of text, with another at its right end if there is room."""

    ALLOW_SELECT = False

    def __init__(self, text: Text | None = None, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._texts = text or Text(), Text()

    def show(self, text: Text, right: Text | None = None) -> None:
        if (texts := (text, right or Text())) != self._texts:
            self._texts = texts
            self.refresh()

    def render_line(self, y: int) -> Strip:
        left, right = self._texts
        gap = self.size.width - left.cell_len - right.cell_len
        text = Text.assemble(left, " " * gap, right) if right and gap >= 2 else left
        return fitted(text, self.size.width).apply_style(self.rich_style)


def headline(feed: Feed, playhead: Playhead) -> Text:
    header, status = feed.tree.last(events.RunStarted, feed.tree.now), feed.status
    text = Text(f" {status} ", f"bold reverse {status_colour(status)}")
    if not header:
        return text
    origin = f" from {header.parent}" if header.parent else ""
    rewound = ("" if playhead.is_at_end else " rewound", "yellow")
    batch = feed.batch
    progress = (f" {progress_text(batch)} " if batch and playhead.is_at_end else "", "cyan")
    run = line(header.run + origin, MUTED)
    return Text.assemble(text, rewound, progress, " ", run, "  ", line(header.task, "bold"))


def budget(tree: RunTree, moment: int, width: int) -> tuple[Text, Text]:
    """The counts, and the model with its cost. Where they do not fit, the gauges give way, and then the name."""
    usage, invocation = tree.usage.at(moment), tree.invocation.at(moment)
    limits, main_model = (invocation.settings, invocation.model) if invocation else ({}, None)
    counts = [("model calls", usage.calls, limits.get("max_calls")), ("tokens", usage.tokens, limits.get("max_tokens"))]
    header = tree.last(events.RunStarted, tree.now)
    if header and header.observation is not None:
        acted = tree.last(events.Acted, moment)
        counts.append(("actions", acted.action.number if acted else 0, limits.get("max_actions") or header.max_actions))
    seconds = [Text(f"{result.seconds:.1f} s", MUTED)] if (result := tree.result.at(moment)) else []
    cost = dollars(usage.cost) + (f" of {dollars(limits['max_cost'])}" if limits.get("max_cost") else "")
    spent = Text(f"  {cost}" if usage.calls else "", MUTED if usage.cost is None else "")
    model = line(" + ".join(model_name(each) for each in (main_model, limits.get("child_model")) if each))
    for gauge_width in (_GAUGE_WIDTH, 0):
        left = Text("  ").join([*(_gauge(*count, gauge_width) for count in counts), *seconds])
        if (room := width - 4 - left.cell_len - spent.cell_len) >= model.cell_len:
            break
    model.truncate(max(room, 1), overflow="ellipsis")
    return left, Text.assemble((model.plain, MUTED), spent)


def _gauge(name: str, used: int, limit: int | None, width: int) -> Text:
    text = Text.assemble((f"{name} ", MUTED), compact(used))
    if limit:
        share = min(used / limit, 1)
        filled = round(share * width)
        text.append(f"/{compact(limit)}{' ' if width else ''}", MUTED)
        text.append("■" * filled, "red" if share >= _NEARLY_SPENT else "green")
        text.append("·" * (width - filled), MUTED)
    return text


class Timeline(Bar):
    """A click on the button plays or pauses; a click or a drag on the track seeks."""

    class Moved(Message):
        """The user moved the playhead."""

    _BUTTON_WIDTH = 2
    _LABEL_WIDTH = 20

    def __init__(self, feed: Feed, playhead: Playhead) -> None:
        super().__init__()
        self._feed = feed
        self._playhead = playhead

    @property
    def _track_width(self) -> int:
        return max(self.size.width - self._BUTTON_WIDTH - self._LABEL_WIDTH, 2)

    def redraw(self) -> None:
        playhead, total, last = self._playhead, len(self._feed.stops), self._track_width - 1
        passed = last * playhead.position // total if total else 0
        self.show(
            Text.assemble(
                ("‖ " if playhead.is_playing else "▶ ", "blue"),
                ("━" * passed + "●", "blue"),
                ("─" * (last - passed), MUTED),
                (f"{playhead.position}/{total}  {playhead.speed:g}x".rjust(self._LABEL_WIDTH), MUTED),
            )
        )

    def on_resize(self) -> None:
        self.redraw()

    def on_mouse_down(self, mouse: MouseDown) -> None:
        if mouse.x < self.gutter.left + self._BUTTON_WIDTH:
            self._playhead.toggle()
            self.post_message(self.Moved())
        else:
            self._seek(mouse)

    def on_mouse_move(self, mouse: MouseMove) -> None:
        if mouse.button:
            self._seek(mouse)

    def _seek(self, mouse: MouseEvent) -> None:
        share = (mouse.x - self.gutter.left - self._BUTTON_WIDTH) / (self._track_width - 1)
        self._playhead.seek(round(share * len(self._feed.stops)))
        self.post_message(self.Moved())
