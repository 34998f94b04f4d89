"""Small operations on text that we did not write."""

import re
from collections.abc import Sequence

CUT = re.compile(r"\n\[\.\.\. (?:([\d,]+) characters )?cut \.\.\.\]\n")
"""The note of a cut. Journals of format 1 have it without the size."""

_ROOM_FOR_CUT = 15
_MOST_RECOUNTED = 4_000_000
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def clip(text: str, limit: int) -> str:
    """About `limit` characters at most: the head, the size of the cut, and the tail. It adds up earlier cuts."""
    if len(text) <= limit:
        return text
    half = max(limit - _ROOM_FOR_CUT, 2) // 2
    earlier = CUT.finditer(text, half, len(text) - half) if len(text) < _MOST_RECOUNTED else ()
    size = len(text) - 2 * half + sum(int(cut[1].replace(",", "")) - len(cut[0]) for cut in earlier if cut[1])
    return f"{text[:half]}\n[... {size:,} characters cut ...]\n{text[-half:]}"


def well_formed(text: str) -> str:
    """Escape lone surrogates, which neither UTF-8 nor SQLite can hold."""
    return text.encode(errors="backslashreplace").decode()


def printable(text: str) -> str:
    """Escape control characters, and those that reorder a line, so that a terminal shows and does not obey them."""
    return _CONTROLS.sub(lambda match: _escaped(ord(match[0])), well_formed(text))


def _escaped(code: int) -> str:
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"


def safe_repr(value: object) -> str:
    try:
        return repr(value)
    except Exception:
        return object.__repr__(value)


def one_line(text: str, limit: int = 100) -> str:
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit and len(text) <= limit * 4 else line[: limit - 3] + "..."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(cost: float | None) -> str:
    if cost is None:
        return "cost unknown"
    return f"${cost:,.2f}" if cost >= 1 or not cost else f"${cost:.4f}" if cost >= 0.0001 else "under $0.0001"


def columns(rows: Sequence[Sequence[str]]) -> str:
    """Names to the left, and figures to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in rows)
