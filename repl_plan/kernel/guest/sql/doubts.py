"""What a model is told when its query fails, or would be wrong in silence."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from repl_plan.kernel.guest.sql.tables import Cell, Table, fold
from repl_plan.kernel.guest.table_previews import row_of

TEXT_LITERAL = r"'(?:[^']|'')*'|\"[^\"]*\""

_COMPARED = re.compile(rf"(?i)(\w+)\s*(?:!?==?|<>|(?:not\s+)?in\s*\()\s*((?:(?:{TEXT_LITERAL})[\s,]*)+)")
_ADDED = re.compile(r"(?i)\b(?:sum|avg|total)\(\s*(?:\w+\.)?(\w+)\s*\)")
_RANKED = re.compile(r"(?i)\b(?:max\(|order\s+by)\s*(?:\w+\.)?(\w+)\s*(?:\)|desc)|(\w+)\s*>=?\s*\d")
_ALIKE = 0.8
_VALUES_NAMED = 3
_MOST_VALUES_COMPARED = 5_000


def explained(error: str, tables: Sequence[Table]) -> str:
    known = "; ".join(f"{table.name} has the columns {', '.join(table.columns)}" for table in tables)
    return f"{error}. {known or 'No variable here holds a table, or it is too large for sql()'}."


def doubts_about(query: str, tables: Sequence[Table]) -> Iterator[str]:
    columns: dict[str, list[Cell]] = {}
    for table in tables:
        for name, cells in table.columns.items():
            columns[name] = [*columns.get(name, ()), *cells]
    for name, literals in _COMPARED.findall(query):
        for literal in re.findall(TEXT_LITERAL, literals) if name.lower() in columns else ():
            if doubt := _missing(name.lower(), literal[1:-1].replace("''", "'"), columns):
                yield doubt
    for name in map(str.lower, _ADDED.findall(query)):
        if texts := [text for text in _texts(columns.get(name, ())) if not re.fullmatch(r"-?[\d.]+", text)]:
            yield f"{name} holds text such as {row_of(texts[:_VALUES_NAMED])}, which SQL cannot add up rightly."
    for name in map(str.lower, map("".join, _RANKED.findall(query))):
        cells = columns.get(name, ())
        if (texts := _texts(cells)) and any(isinstance(cell, int | float) for cell in cells):
            advice = f"Leave those rows out with typeof({name}) != 'text'."
            yield f"{name} also holds text such as {row_of(texts[:_VALUES_NAMED])}, which is above any number. {advice}"


def _missing(name: str, wanted: str, columns: dict[str, list[Cell]]) -> str | None:
    """Nothing if the column has that value; nor if no value is like it, since there may really be none."""
    folded = fold(wanted)
    known = {fold(str(cell)): cell for cell in columns[name] if cell is not None}
    if not folded or folded in known:
        return None
    holding = [cell for text, cell in known.items() if re.search(rf"(?<!\w){re.escape(folded)}", text)]
    if len(holding) > 1:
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
