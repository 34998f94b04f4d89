"""What a model is told when its query fails, or would be wrong in silence."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from repl_plan.kernel.guest.sql.rewriting import TEXT_LITERAL
from repl_plan.kernel.guest.sql.tables import POSITION, Cell, Table, fold, is_word
from repl_plan.kernel.guest.table_previews import row_of

_LITERAL = rf"{TEXT_LITERAL}|\d+\b"
_COMPARED = re.compile(rf"(?i)\b(\w+)\s*(?:!?==?|<>|(?:not\s+)?in\s*\()\s*((?:(?:{_LITERAL})[\s,]*)+)")
_ADDED = re.compile(r"(?i)\b(?:sum|avg|total)\(\s*(?:\w+\.)?(\w+)\s*\)")
_RANKED = re.compile(r"(?i)\b(?:max\(|order\s+by)\s*(?:\w+\.)?(\w+)\s*(?:\)|desc)|(\w+)\s*>=?\s*\d")
_ORDERED = re.compile(r"(?i)\b(?:(?:max|min)\(|order\s+by)\s*(?:\w+\.)?(\w+)|(\w+)\s*(?:<(?!>)|>|between\b)")
_SET_AGAINST = re.compile(rf"(?i)\b(\w+)\s*(?:[<>!=]+|between)\s*({TEXT_LITERAL}|true\b|false\b)")
_SUMS_UP = re.compile(r"(?i)\b(?:(?:sum|avg|total|count|max)\(|desc\b)")
_NEGATIVE = re.compile(r"[-\u2212(]\W{0,2}\d.*")
_WITH_UNIT = re.compile(r"[$€£¥]?[\d.,]+ ?(?!(?:st|nd|rd|th)$)([A-Za-z]{0,8})")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d.*")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_OTHER_DATE = re.compile(rf"(?i)\d\d?[/.]\d\d?[/.]\d\d.*|{_MONTH}\W+\d.*|\d\d?\W{_MONTH}.*|[\d:]+ ?[ap]m")
_ALIKE = 0.8
_VALUES_NAMED = 3
_MOST_VALUES_COMPARED = 5_000


def explained(error: str, tables: Sequence[Table]) -> str:
    known = "; ".join(f"{table.name} has the columns {', '.join(table.columns)}" for table in tables)
    return f"{error}. {known or 'No variable here holds a table, or it is too large for sql()'}."


def about_values(query: str, tables: Sequence[Table]) -> Iterator[str]:
    """Of those that the query compares a column with."""
    columns = _columns(tables)
    for name, literals in _COMPARED.findall(query):
        if not _texts(columns.get(name.lower(), ())):
            continue
        for literal in re.findall(_LITERAL, literals):
            wanted = literal if literal.isdigit() else literal[1:-1].replace("''", "'")
            if doubt := _missing(name.lower(), wanted, columns):
                yield doubt


def about_text(query: str, tables: Sequence[Table]) -> dict[str, str]:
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


def about_totals(query: str, tables: Sequence[Table]) -> list[str]:
    """Unless the query asks for them by name."""
    if not _SUMS_UP.search(query) or any("total" in each.lower() for each in re.findall(TEXT_LITERAL, query)):
        return []
    return [
        f"Some rows of {table.name} may be totals. Leave them out with {POSITION} NOT IN ({', '.join(map(str, rows))})."
        for table in tables
        if (rows := table.possible_totals)
    ]


def about_forms(query: str, tables: Sequence[Table]) -> Iterator[str]:
    """Of values that are written in a way that SQL compares wrongly."""
    columns = _columns(tables)
    for name in map(str.lower, map("".join, (*_ORDERED.findall(query), *_ADDED.findall(query)))):
        if doubt := _unfit_for_order(columns.get(name, [])):
            yield f"{name} holds {doubt}"
    for name, literal in _SET_AGAINST.findall(query):
        if doubt := _unlike(literal, [cell for cell in columns.get(name.lower(), []) if cell is not None]):
            yield f"{name.lower()} holds {doubt}"


def _unfit_for_order(cells: Sequence[Cell]) -> str | None:
    texts, has_numbers = _texts(cells), any(isinstance(cell, int | float) for cell in cells)
    if has_numbers and (negatives := _words([text for text in texts if _NEGATIVE.fullmatch(text)])):
        return f"text such as {negatives}, which SQL does not take as below 0."
    if len(dates := list(filter(_OTHER_DATE.fullmatch, texts))) * 2 > max(len(texts), 2):
        advice = f"If the rows are in the order of time, use {POSITION}."
        return f"dates or times as text, such as {dates[0]!r}, which do not sort by time. {advice}"
    amounts = list(filter(None, map(_WITH_UNIT.fullmatch, texts)))
    by_unit = {amount[1]: amount[0] for amount in amounts}
    if len(by_unit) > 1 and len(amounts) == len(texts):
        return f"amounts in several units, such as {row_of(list(by_unit.values())[:_VALUES_NAMED])}."
    return None


def _unlike(literal: str, cells: Sequence[Cell]) -> str | None:
    texts, is_quoted = _texts(cells), literal[0] in "'\""
    if not is_quoted:
        return f"texts such as {texts[0]!r}. Put the value in quotes." if texts else None
    if cells and not texts and (wanted := literal[1:-1]) and is_word(wanted):
        return f"plain numbers such as {cells[0]}. Compare it with a number."
    if texts and all(map(_ISO_DATE.fullmatch, texts)) and not re.match(r".(\d{4}|.$)", literal):
        return f"dates such as {texts[0]!r}. Write the date in that way."
    return None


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
    if holding:
        return f"No {name} is {wanted!r}. The nearest is {holding[0]!r}."
    for other, cells in columns.items():
        if folded in map(fold, _texts(cells)):
            return f"No {name} is {wanted!r}. That value is in the column {other}."
    alike = get_close_matches(folded, list(known)[:_MOST_VALUES_COMPARED], 1, _ALIKE)
    if alike and folded[0].isalpha():
        return f"No {name} is {wanted!r}. The nearest is {known[alike[0]]!r}."
    return None


def _texts(cells: Sequence[Cell]) -> list[str]:
    return [cell for cell in dict.fromkeys(cells) if isinstance(cell, str)]
