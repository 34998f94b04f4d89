"""A diff in colour."""

from rich.text import Text

from repl_plan._util.text import printable

_STYLES = {"+++ ": "bold", "--- ": "bold", "+": "green", "-": "red", "@": "cyan", " ": "", "\\": "dim"}


def coloured(diff: str) -> Text:
    lines = diff.removesuffix("\n").split("\n")
    return Text("\n").join(Text(printable(line.removesuffix("\r")), _style_of(line)) for line in lines)


def _style_of(line: str) -> str:
    return next((style for start, style in _STYLES.items() if line.startswith(start)), "bold")
