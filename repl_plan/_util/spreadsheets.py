"""CSV cells that a spreadsheet shows, and does not run."""

import re

# Apostrophes count as part of the start, so that a cell that had its own keeps them through `from_text`.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")


def as_text(cell: str) -> str:
    """Put an apostrophe before what would be a formula. A plain number, such as -5, needs none."""
    return f"'{cell}" if _needs_guard(cell) else cell


def from_text(cell: str) -> str:
    """The inverse of `as_text`."""
    return cell[1:] if cell.startswith("'") and _needs_guard(cell[1:]) else cell


def _needs_guard(cell: str) -> bool:
    return bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)
