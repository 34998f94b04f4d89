"""The prompt, with its history and its menu of completions."""

import re
from typing import NamedTuple

from rich.text import Text
from textual import on
from textual.strip import Strip
from textual.widgets import TextArea

from ..look import MUTED, line
from ..widgets.pane import fitted
from ..widgets.rows import Rows
from ..widgets.text_box import TextBox
from . import mentions
from .commands import COMMANDS

_MENU_HEIGHT = 8


class Completion(NamedTuple):
    label: str
    help: str
    text: str
    """What it puts in the prompt, from the column `start` to the cursor."""
    start: int
    is_whole: bool = False
    """Enter may send it as it is."""


class Menu(Rows[Completion], can_focus=False):
    def __init__(self) -> None:
        super().__init__(_menu_row)
        self.display = False

    def offer(self, completions: list[Completion]) -> None:
        if completions != list(self.items):
            self.display, self.styles.height = bool(completions), min(len(completions), _MENU_HEIGHT)
            self.show(completions)


def _menu_row(completion: Completion, width: int) -> Strip:
    label = line(completion.label, "cyan")
    label.pad_right(max(18 - label.cell_len, 2))
    return fitted(Text.assemble("  ", label, (completion.help, MUTED)), width)


class Prompt(TextBox):
    def __init__(self) -> None:
        super().__init__()
        self.menu = Menu()
        self.earlier: list[str] = []
        """What was sent, the latest last."""
        self._back = 0
        """How far up in the history the text is from."""
        self._draft = ""
        self._declined: str | None = None
        """The text for which the menu stays shut."""

    def send(self) -> None:
        if text := self.text.rstrip():
            self.set_aside()
            self.post_message(self.Sent(text))

    def set_aside(self) -> None:
        """Empty the prompt. The history keeps its text."""
        self.earlier.append(self.text.rstrip())
        self._back = 0
        self.put("")

    def give_back(self, text: str) -> None:
        """Before whatever the user has typed since."""
        self.put("\n".join(filter(None, [text, self.text])))
        self._declined = self.text

    def take_key(self, key: str) -> bool:
        if key in ("tab", "enter", "up", "down", "escape"):
            self._offer_completions()  # The menu may be behind, in a burst of keys.
        match key, self.menu.current:
            case "escape", Completion():
                self._declined = self.text
                self.menu.offer([])
            case "up" | "down", Completion():
                self.menu.point_at((self.menu.cursor + (1 if key == "down" else -1)) % len(self.menu.items))
            case "tab" | "enter", Completion() as chosen:
                self.complete(chosen, may_send=key == "enter")
            case "up", None if self.navigator.is_first_wrapped_line(self.cursor_location):
                self._recall(+1)
            case "down", None if self.navigator.is_last_wrapped_line(self.cursor_location):
                self._recall(-1)
            case "ctrl+d", _ if not self.text:
                self.app.exit()
            case _:
                return super().take_key(key)
        return True

    def complete(self, chosen: Completion, *, may_send: bool = False) -> None:
        was_typed_out = self.before_cursor[chosen.start :] == chosen.text.rstrip()
        row, column = self.cursor_location
        self.replace(chosen.text, (row, chosen.start), (row, column), maintain_selection_offset=False)
        if may_send and (chosen.is_whole or was_typed_out):
            self.send()

    @on(TextArea.Changed)
    @on(TextArea.SelectionChanged)
    def _offer_completions(self) -> None:
        self.menu.offer([] if self.text == self._declined else self._completions())

    def _completions(self) -> list[Completion]:
        if re.fullmatch(r"/[a-z]*", self.text) and self.before_cursor == self.text:
            return [
                Completion(each.usage, each.help, f"/{each.name} ", 0, is_whole=not each.argument[:1].isalpha())
                for each in COMMANDS
                if each.name.startswith(self.text[1:])
            ]
        start, path = mentions.unfinished(self.before_cursor) or (None, "")
        if start is None:
            return []
        return [Completion(each, "", mentions.written(each), start) for each in mentions.completions(path)]

    def _recall(self, steps: int) -> None:
        latest_first = list(dict.fromkeys(reversed(self.earlier)))
        if 0 <= self._back + steps <= len(latest_first):
            self._draft = self._draft if self._back else self.text
            self._back += steps
            self.put(latest_first[self._back - 1] if self._back else self._draft)
            self._declined = self.text
