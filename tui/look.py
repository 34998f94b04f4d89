"""Colours and marks. Text uses the sixteen ANSI names, and each theme gives those its own values."""

from functools import cache
from typing import TYPE_CHECKING

from rich.color_triplet import ColorTriplet
from rich.style import Style
from rich.terminal_theme import TerminalTheme
from rich.text import Text
from textual.theme import Theme

from repl_plan._util.text import one_line, printable
from repl_plan.journal.nodes import State

if TYPE_CHECKING:
    from rich.syntax import Syntax

MUTED = "bright_black"

STATES: dict[State, tuple[str, str]] = {
    "thinking": ("◆", "magenta"),
    "running": ("▶", "blue"),
    "waiting": ("○", "cyan"),
    "answered": ("✓", "green"),
    "unsure": ("?", "yellow"),
    "failed": ("✗", "red"),
    "skill": ("★", "yellow"),
    "paused": ("‖", "yellow"),
    "stopped": ("■", MUTED),
}
"""A mark and a colour for each."""

_STATUSES = {
    "green": ("finished", "verified", "pinned", "learned"),
    "red": ("failed", "killed", "unreadable"),
    "yellow": ("unsure", "limit", "interrupted", "paused", "pausing", "asking"),
    "blue": ("running", "starting", "following", "loading", "demonstration", "playback"),
}

DARK = Theme(
    name="repl-plan-dark",
    primary="#6cb0f5",
    accent="#e5b567",
    foreground="#d9dee7",
    background="#14171c",
    surface="#1c2027",
    panel="#272d37",
)
LIGHT = Theme(
    name="repl-plan-light",
    primary="#1a62c4",
    accent="#946200",
    foreground="#22272e",
    background="#fcfcfa",
    surface="#f1f2f0",
    panel="#e2e5e8",
    dark=False,
)


def _ansi(background: str, foreground: str, muted: str, hues: str) -> TerminalTheme:
    def rgb(code: str) -> ColorTriplet:
        return ColorTriplet(*bytes.fromhex(code))

    rest = [*map(rgb, hues.split()), rgb(foreground)]
    return TerminalTheme(rgb(background), rgb(foreground), [rgb(background), *rest], [rgb(muted), *rest])


DARK_ANSI = _ansi("14171c", "d9dee7", "808a99", "f2777a 8fcf7f e5b567 6cb0f5 c9a0f0 62c9c9")
LIGHT_ANSI = _ansi("fcfcfa", "22272e", "6a737d", "c42b2b 24792f 946200 1a62c4 8340c4 0d7680")

_CODE_COLOURS = {
    ("Comment",): f"italic {MUTED}",
    ("Keyword",): "magenta",
    ("Operator", "Word"): "magenta",
    ("Name", "Builtin"): "cyan",
    ("Name", "Function"): "blue",
    ("Name", "Class"): "blue",
    ("Literal", "String"): "green",
    ("Literal", "Number"): "yellow",
}


@cache
def _highlighter() -> "Syntax":
    from rich.syntax import ANSISyntaxTheme, Syntax

    return Syntax("", "python", theme=ANSISyntaxTheme({key: Style.parse(s) for key, s in _CODE_COLOURS.items()}))


def plain(text: str, style: str = "") -> Text:
    """Text that we did not write, with its markup and escape codes shown and not obeyed."""
    return Text(_shown(text), style)


def line(text: str, style: str = "") -> Text:
    return plain(one_line(text, 300), style)


def python(code: str) -> Text:
    highlighted = _highlighter().highlight(_shown(code))
    highlighted.rstrip()
    return Text.assemble(highlighted)


def reply(text: str) -> Text:
    """Prose with fenced code, of which the last fence may still be open."""
    shown = Text()
    for number, part in enumerate(text.split("```")):
        if number % 2:
            shown.append(python(part.partition("\n")[2]))
        else:
            shown.append(plain(part, f"italic {MUTED}"))
    return shown


def status_colour(status: str) -> str:
    return next((colour for colour, statuses in _STATUSES.items() if status in statuses), MUTED)


def model_name(spec: str) -> str:
    """Without the folders of a script or a local model."""
    kind, _, name = spec.partition(":")
    return "script" if kind == "script" else f"local:{name.rpartition('/')[2]}" if kind == "local" else spec


def compact(number: int) -> str:
    """In at most five characters."""
    for size, unit in ((10**9, "G"), (10**6, "M"), (10**3, "k")):
        if number >= size:
            return f"{number / size:.1f}{unit}" if number < 99 * size else f"{number // size}{unit}"
    return str(number)


def _shown(text: str) -> str:
    return printable(text.replace("\r\n", "\n")).expandtabs(4)
