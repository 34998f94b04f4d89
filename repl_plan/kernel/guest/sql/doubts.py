"""What a model is told when its query fails, or would be wrong in silence."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from repl_plan.kernel.guest.sql.tables import Cell, Table, fold, is_word
from repl_plan.kernel.guest.table_previews import row_of

TEXT_LITERAL = r"'(?:[^']|'')*'|\"[^\"]*\""

_LITERAL = rf"{TEXT_LITERAL}|\d+\b"
_COMPARED = re.compile(rf"(?i)\b(\w+)\s*(?:!?==?|<>|(?:not\s+)?in\s*\()\s*((?:(?:{_LITERAL})[\s,]*)+)")
_ADDED = re.compile(r"(?i)\b(?:sum|avg|total)\(\s*(?:\w+\.)?(\w+)\s*\)")
_RANKED = re.compile(r"(?i)\b(?:max\(|order\s+by)\s*(?:\w+\.)?(\w+)\s*(?:\)|desc)|(\w+)\s*>=?\s*\d")
_ALIKE = 0.8
_VALUES_NAMED = 3
_MOST_VALUES_COMPARED = 5_000


def explained(error: str, tables: Sequence[Table]) -> str:
    known = "; ".join(f"{table.name} has the columns {', '.join(table.columns)}" for table in tables)
    return f"{error}. {known or 'No variable here holds a table, or it is too large for sql()'}."


def doubts_about_values(query: str, tables: Sequence[Table]) -> Iterator[str]:
    """Of those that the query compares a column with."""
    columns = _columns(tables)
    for name, literals in _COMPARED.findall(query):
        for literal in re.findall(_LITERAL, literals) if _texts(columns.get(name.lower(), ())) else ():
            wanted = literal if literal.isdigit() else literal[1:-1].replace("''", "'")
            if doubt := _missing(name.lower(), wanted, columns):
                yield doubt


def doubts_about_text(query: str, tables: Sequence[Table]) -> dict[str, str]:
    """By the name of each column that the query treats as numbers, though it holds text."""
    columns, doubts = _columns(tables), {}
    for name in map(str.lower, map("".join, _RANKED.findall(query))):
        cells = columns.get(name, [])
        if (words := _words(cells)) and any(isinstance(cell, int | float) for cell in cells):
            advice = f"Leave those rows out with typeof({name}) != 'text'."
            doubts[name] = f"{name} also holds text such as {words}, which is above any number. {advice}"
    for name in map(str.lower, _ADDED.findall(query)):
        if words := _words(columns.get(name, [])):
            doubts[name] = f"{name} holds text such as {words}, which SQL cannot add up rightly."
    return doubts


def _columns(tables: Sequence[Table]) -> dict[str, list[Cell]]:
    columns: dict[str, list[Cell]] = {}
    for table in tables:
        for name, cells in table.columns.items():
            columns[name] = [*columns.get(name, ()), *cells]
    return columns


def _words(cells: Sequence[Cell]) -> str:
    return row_of(list(filter(is_word, dict.fromkeys(cells)))[:_VALUES_NAMED])


def _missing(name: str, wanted: str, columns: dict[str, list[Cell]]) -> str | None:
    """Nothing if the column has that value; nor if no value is like it, since there may really be none."""
    folded = fold(wanted)
    known = {fold(str(cell)): cell for cell in columns[name] if cell is not None}
    if not folded or folded in known:
        return None
    holding = [cell for text, cell in known.items() if re.search(rf"(?<!\w){re.escape(folded)}(?!\d)", text)]
    if len(holding) > 1 and not folded.isdigit():
        pattern = "%" + wanted.replace("'", "''") + "%"
        return (
            f"No {name} is exactly {wanted!r}. It has {row_of(holding[:_VALUES_NAMED])}. Use {name} LIKE '{pattern}'."
        )
    for other, cells in columns.items() if not holding else ():
        if folded in map(fold, _texts(cells)):
            return f"No {name} is {wanted!r}. That value is in the column {other}."
    alike = get_close_matches(folded, list(known)[:_MOST_VALUES_COMPARED], 1, _ALIKE) * folded[0].isalpha()
    nearest = holding or [known[text] for text in alike]
    return f"No {name} is {wanted!r}. The nearest is {nearest[0]!r}." if nearest else None


def _texts(cells: Sequence[Cell]) -> list[str]:
    return [cell for cell in dict.fromkeys(cells) if isinstance(cell, str)]
