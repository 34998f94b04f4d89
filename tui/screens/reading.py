"""Long texts over the screen: a prompt, a whole cell, variables, the help."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.strip import Strip

from repl_plan import events
from repl_plan._util.text import counted

from ..event_text import prompt_and_reply
from ..look import MUTED, STATES, line, plain
from ..widgets.page import Page
from ..widgets.pane import fitted
from ..widgets.rows import Rows
from .dialogs import Dialog

_KEYS = {
    "Anywhere": {
        "n": "start a task",
        "d": "light or dark",
        "tab": "next pane",
        "esc": "back; a live run goes on",
        "q, ctrl+c": "quit; a live run stops, and can be resumed",
    },
    "Looking at a run": {
        "↑ ↓ j k": "choose a REPL, or a cell",
        "enter": "fold a REPL, or show a cell uncut",
        "p": "the cell's exact prompt, and its demonstrations",
        "/": "find the next REPL by name or state",
        "a": "follow the work again",
        "e, z": "hide the environment; zoom a pane",
    },
    "The timeline": {
        "space": "play or pause",
        "← →": "one step back or forward",
        "[ ]": "the start, the end",
        "- +": "slower, faster",
    },
    "A live run": {
        "space": "pause before the next cell, or go on",
        "s": "run one cell",
        "v, c": "while paused: the REPL's variables; type a cell into it",
        "x": "stop",
    },
    "Changing a run": {
        "f": "fork at the cell, with new code, a hint or another model",
        "r": "resume a run that stopped",
        "t": "give a finished run a follow-up task",
        "c": "go on from the run in a chat",
    },
    "Runs and the pool": {
        "1, 2": "the runs, the pool",
        "/": "search",
        "t": "each turn of a conversation, or one row for it",
        "enter, c": "open; go on from a run in a chat",
        "p, u": "pin as a skill, unpin",
        "a, x": "accept; remove an entry, a run or a conversation",
    },
}


class TextDialog(Dialog[None]):
    def __init__(self, title: str, texts: Iterable[Text]) -> None:
        super().__init__()
        self._title = title
        self._page = Page(texts)

    def compose(self) -> ComposeResult:
        with self.frame(self._title, "esc close"):
            yield self._page


class HelpDialog(TextDialog):
    def __init__(self) -> None:
        legend = [Text(f"{mark} {state:<9}", colour) for state, (mark, colour) in STATES.items()]
        texts = [Text(" ").join(legend[start : start + 3]) for start in range(0, len(legend), 3)]
        texts.append(Text("Beside each REPL: its calls, and its tokens.", MUTED))
        super().__init__("Help", [*texts, *keys_text(_KEYS, 11)])


def keys_text(groups: Mapping[str, Mapping[str, str]], width: int) -> Iterator[Text]:
    for title, keys in groups.items():
        yield Text(f"\n{title}", "bold")
        yield from (Text.assemble((f"  {key:<{width}}", "yellow"), meaning) for key, meaning in keys.items())


class VariablesDialog(TextDialog):
    def __init__(self, repl: str, previews: Mapping[str, str]) -> None:
        texts = [Text.assemble(line(name, "bold cyan"), " = ", plain(preview)) for name, preview in previews.items()]
        super().__init__(f"Variables of {repl}", texts or [Text("It has none.", MUTED)])


class PromptDialog(Dialog[None]):
    """The request behind a cell, then those that described the children that it called."""

    AUTO_FOCUS = "Page"

    def __init__(
        self, cell: str, replies: Sequence[events.Replied], tasks: dict[str, str], play: Callable[[str], None]
    ) -> None:
        """`tasks` says what each demonstration is about, by its id."""
        super().__init__()
        self._cell = cell
        self._replies = replies
        self._tasks = tasks
        self._play = play
        self._demonstrations = Rows(self._row)

    def compose(self) -> ComposeResult:
        first, *others = self._replies
        texts = list(prompt_and_reply(first))
        for paid in others:
            wanted = f"step {paid.subject}" if paid.purpose == "method" else f"{paid.purpose} of {paid.subject}"
            texts += [line(f"The request for the {wanted}", "bold underline"), *prompt_and_reply(paid)]
        size = ("about " if first.estimated else "") + counted(first.prompt_tokens, "token")
        keys = "tab, enter play a demonstration · esc close" if self._tasks else "no demonstrations · esc close"
        with self.frame(f"Prompt of {self._cell} · {size}", keys):
            if self._tasks:
                yield self._demonstrations
            yield Page(texts)

    def on_mount(self) -> None:
        self._demonstrations.show(list(self._tasks))

    def on_rows_chosen(self) -> None:
        if entry := self._demonstrations.current:
            self._play(entry)

    def _row(self, entry: str, width: int) -> Strip:
        return fitted(Text.assemble(("drew on ", MUTED), line(entry, "cyan"), "  ", line(self._tasks[entry])), width)
