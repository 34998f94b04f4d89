"""Keeping a paste whole. Textual replays an escape code inside one as keys, with any Enter that follows it."""

import re
from collections.abc import Iterable

from textual._xterm_parser import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser
from textual.message import Message

_PASTED = re.compile(f"(?<={re.escape(BRACKETED_PASTE_START)}).*?(?={re.escape(BRACKETED_PASTE_END)})", re.S)
_ESCAPE_CODE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~])?")


class PasteParser(XTermParser):
    """Holds a paste back until its end has come, and drops the escape codes in it."""

    _held = ""

    def feed(self, data: str) -> Iterable[Message]:
        text = self._held + data
        start = text.rfind(BRACKETED_PASTE_START)
        text, self._held = (text[:start], text[start:]) if start > text.rfind(BRACKETED_PASTE_END) else (text, "")
        if text or not data:  # No data means that the input has closed.
            yield from super().feed(_PASTED.sub(lambda paste: _ESCAPE_CODE.sub("", paste[0]), text))


def keep_pastes_whole() -> None:
    from textual.drivers import linux_driver

    vars(linux_driver)["XTermParser"] = PasteParser  # The driver offers no way to choose its parser.
