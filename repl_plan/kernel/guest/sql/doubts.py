"""What a model is told when its query fails, or would be wrong in silence."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import product

from repl_plan.kernel.guest.readers.totals import labels_of_totals, may_be_a_name
from repl_plan.kernel.guest.sql.tables import Cell, Table, fold, is_word
from repl_plan.kernel.guest.sql.uses import Uses
from repl_plan.kernel.guest.table_previews import row_of

_NEGATIVE = re.compile(r"[-\u2212(]\W{0,2}\d.*|\d+-")
_WITH_UNIT = re.compile(r"[$€£¥]?[\d.,]+ ?(?!(?:st|nd|rd|th)$)([A-Za-z]{0,8})")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d.*")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_OTHER_DATE = re.compile(rf"(?i)\d\d?[/.]\d\d?[/.]\d\d.*|{_MONTH}\W+\d.*|\d\d?\W{_MONTH}.*|[\d:]+ ?[ap]m")
_TWO_WAYS = re.compile(r"-?\d+|-?[1-9]\d{0,2}[.,]\d{3}")
_ALIKE = 0.8
_VALUES_NAMED = 3
_MOST_VALUES_COMPARED = 5_000


def explained(error: str, tables: Sequence[Table]) -> str:
    known = "; ".join(f"{table.name} has the columns {', '.join(table.columns)}" for table in tables)
    return f"{error}. {known or 'No variable here holds a table, or it is too large for sql()'}."


def about_values(uses: Uses, tables: Sequence[Table]) -> Iterator[str]:
    """Of those that the query compares a column with."""
    columns = _columns(tables)
    for name, wanted in uses.sought:
        if _texts(columns.get(name, ())) and (doubt := _missing(name, wanted, columns)):
            yield doubt


def about_text(uses: Uses, tables: Sequence[Table]) -> dict[str, str]:
    """By the name of each column that the query treats as numbers, though it holds text."""
    columns, doubts = _columns(tables), {}
    for name in uses.ranked:
        cells = columns.get(name, [])
        if (words := _words(cells)) and any(isinstance(cell, int | float) for cell in cells):
            advice = f"Leave those rows out with typeof({name}) != 'text'."
            doubts[name] = f"{name} also holds text such as {words}, which is above any number. {advice}"
    for name in uses.added:
        if words := _words(columns.get(name, [])):
            doubts[name] = f"{name} holds text such as {words}, which SQL cannot add up rightly."
    return doubts


def about_totals(uses: Uses, tables: Sequence[Table]) -> Iterator[str]:
    """Unless the query asks for them by name."""
    if not (uses.counts or uses.sums_up) or any("total" in text.lower() for text in uses.texts):
        return
    for table in (table for table in tables if table.possible_totals):
        rows, cells = table.possible_totals, table.rows
        labels = labels_of_totals([list(cells[row - 1][1:]) for row in rows])
        advice = f"with {table.position} NOT IN ({', '.join(map(str, rows))})."
        if len(labels) < len(rows) or not all(map(may_be_a_name, labels)):
            yield f"Some rows of {table.name} may be totals. Leave them out {advice}"
        elif uses.sums_up:
            yield f"If {row_of(labels)} is a name, send the query again. If it is a total, leave it out {advice}"


def about_forms(uses: Uses, tables: Sequence[Table]) -> Iterator[str]:
    """Of values that are written in a way that SQL compares wrongly."""
    columns = _columns(tables)
    for name in (*uses.ordered, *uses.added):
        position = next((table.position for table in tables if name in table.columns), "")
        if doubt := _unfit_for_order(columns.get(name, []), position):
            yield f"{name} holds {doubt}"
    for name, literal in uses.set_against:
        if doubt := _unlike(literal, [cell for cell in columns.get(name, []) if cell is not None]):
            yield f"{name} holds {doubt}"


def about_counts(uses: Uses) -> Iterator[str]:
    for condition in uses.counted_conditions:
        yield f"COUNT({condition}) also counts the rows where that is false. Use SUM in place of COUNT."


def about_neighbours(uses: Uses, tables: Sequence[Table], *, is_empty: bool) -> Iterator[str]:
    """Of two wrong ways to ask for the row beside a named one: by the alphabet, and among the rows of that name."""
    for table, (bounded, text, is_after) in product(tables, uses.bounded[:1]):
        if text and not re.search(r"\d", text):
            named, fault = [(bounded, text)], f"{bounded} is compared by the alphabet."
        elif is_empty and bounded == table.position:
            named, fault = [each for each in uses.sought if each[0] in uses.selected], "No row passes."
        else:
            continue
        for name, value in named[:1]:
            if [fold(str(cell)) for cell in table.columns.get(name, ())].count(fold(value)) == 1:
                side, step = ("after", "+ 1") if is_after else ("before", "- 1")
                its_row = f"(SELECT {table.position} FROM {table.name} WHERE {name} = {_quoted(value)})"
                yield f"{fault} For the row {side} that one, the whole condition is {table.position} = {its_row} {step}"


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _unfit_for_order(cells: Sequence[Cell], position: str) -> str | None:
    texts, has_numbers = _texts(cells), any(isinstance(cell, int | float) for cell in cells)
    if has_numbers and (negatives := _words([text for text in texts if _NEGATIVE.fullmatch(text)])):
        return f"text such as {negatives}, which SQL does not take as below 0."
    if texts and all(map(_TWO_WAYS.fullmatch, texts)) and (unclear := _words(texts)):
        return f"text such as {unclear}, whose mark may be a decimal point or part the thousands."
    if len(dates := list(filter(_OTHER_DATE.fullmatch, texts))) * 2 > max(len(texts), 2):
        advice = f"If the rows are in the order of time, use {position}."
        return f"dates or times as text, such as {dates[0]!r}, which do not sort by time. {advice}"
    amounts = list(filter(None, map(_WITH_UNIT.fullmatch, texts)))
    by_unit = {amount[1]: amount[0] for amount in amounts}
    if len(by_unit) > 1 and len(amounts) == len(texts):
        return f"amounts in several units, such as {row_of(list(by_unit.values())[:_VALUES_NAMED])}."
    return None


def _unlike(literal: str | bool, cells: Sequence[Cell]) -> str | None:
    texts = _texts(cells)
    if isinstance(literal, bool):
        return f"texts such as {texts[0]!r}. Put the value in quotes." if texts else None
    if cells and not texts and literal and is_word(literal) and not re.fullmatch(r"[\d.]+", literal):
        return f"plain numbers such as {cells[0]}. Compare it with a number."
    if texts and all(map(_ISO_DATE.fullmatch, texts)) and not re.match(r"\d{4}|$", literal):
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
        advice = f"Use {name} LIKE {_quoted(f'%{wanted}%')}."
        return f"No {name} is exactly {wanted!r}. It has {row_of(holding[:_VALUES_NAMED])}. {advice}"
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
