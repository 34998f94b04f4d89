"""A box for a message of any length."""

from textual import events
from textual.message import Message
from textual.widgets import TextArea

from repl_plan._util.text import printable

_NEW_LINE = ("ctrl+j", "shift+enter", "alt+enter")


class TextBox(TextArea):
    """Enter sends. A pasted line break does not."""

    class Sent(Message):
        """The user pressed Enter."""

        def __init__(self, text: str) -> None:
            super().__init__()
            self.text = text

    def __init__(self, placeholder: str = "", *, id: str | None = None) -> None:
        super().__init__(id=id, compact=True, placeholder=placeholder, highlight_cursor_line=False)
        self.cursor_blink = self.match_cursor_bracket = False

    @property
    def before_cursor(self) -> str:
        """On its line."""
        row, column = self.cursor_location
        return self.document[row][:column]

    def put(self, text: str) -> None:
        """In place of all that is there, with the cursor at the end."""
        self.text = printable(text)
        self.move_cursor(self.document.end)

    def send(self) -> None:
        self.post_message(self.Sent(self.text))

    def take_key(self, key: str) -> bool:
        """Whether the key is ours. It is handled here and not by a binding, to keep its place in a burst of keys."""
        row, column = self.cursor_location
        if key == "enter" and self.before_cursor.endswith("\\"):
            self.replace("\n", (row, column - 1), (row, column))
        elif key == "enter":
            self.send()
        elif key in _NEW_LINE:
            self.replace("\n", *self.selection, maintain_selection_offset=False)
        elif key == "backspace":
            self.action_delete_left()
        else:
            return False
        return True

    def on_key(self, event: events.Key) -> None:
        if self.take_key(event.key):
            event.prevent_default().stop()

    def on_paste(self, paste: events.Paste) -> None:
        paste.prevent_default().stop()
        text = printable(paste.text.replace("\r\n", "\n").replace("\r", "\n"))
        self.replace(text, *self.selection, maintain_selection_offset=False)
