"""From a column's cells to a Series. Numbers and dates that were saved as text are converted only when that is safe."""

import datetime
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from repl_plan.kernel.guest.readers.reading import Reading

_LARGEST_EXACT_FLOAT = 2**53
_MOST_DIGITS = 15
_DIGITS_OF_A_FLOAT = 17
_SHORTEST_CODE = 4
_NUMBER = r"-?(0|[1-9]\d*|[1-9]\d{{0,2}}([{separator}'\u2019\xa0\u202f]\d{{3}})+)([{point}]\d+)?"
_ANY_NUMBER = _NUMBER.format(point=".,", separator=".,")
_IP_ADDRESS = re.compile(r"[12]\d\d(\.[12]\d\d){3}")
_DATE_FORMATS = (
    *("%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y/%m/%d", "%d.%m.%Y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y"),
    *("%Y-%m-%d %H:%M", "%d.%m.%Y %H:%M", "%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"),
)
_NUMBERS, _DATES = {int, float}, {datetime.date, datetime.datetime}

Parse = Callable[[str], object]


def column_of(cells: Sequence[Any]) -> Reading:
    import pandas as pd

    kinds = set(map(type, cells))
    notes: list[str] = []
    if str in kinds:
        texts = {cell: cell.strip() for cell in dict.fromkeys(cells) if type(cell) is str}
        meanings, notes = _meanings([text for text in texts.values() if text], kinds - {str})
        if changes := {cell: meanings.get(text) for cell, text in texts.items() if meanings or not text}:
            cells = [changes.get(cell, cell) for cell in cells]
            kinds = set(map(type, cells)) - {type(None)}
    if kinds <= _NUMBERS:
        numbers = pd.Series(cells, dtype=float)
        is_whole = len(numbers) and ((numbers % 1 == 0) & (numbers.abs() < _LARGEST_EXACT_FLOAT)).all()
        return Reading(numbers.astype("int64") if is_whole else numbers, notes=notes)
    if kinds <= _DATES:
        return Reading(pd.Series(pd.to_datetime(list(cells))).dt.as_unit("us"), notes=notes)
    return Reading(pd.Series(list(map(whole, cells)) if float in kinds else cells), notes=notes)


def whole(cell: object) -> object:
    """A workbook keeps every number as a float."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < _LARGEST_EXACT_FLOAT else cell


def is_number(cell: object) -> bool:
    """Also one that was saved as text."""
    return bool(re.fullmatch(_ANY_NUMBER, cell.strip())) if isinstance(cell, str) else type(cell) in _NUMBERS


def is_code(text: str) -> bool:
    """Digits that are no number, as `007` is not."""
    return bool(re.fullmatch(r"0\d+", text))


def _meanings(texts: list[str], other_kinds: set[type]) -> tuple[dict[str, object], list[str]]:
    """What each text stands for, if there is just one way to read them all; and a note."""
    are_codes = not other_kinds and all(
        text.isdigit() and _SHORTEST_CODE <= len(text) == len(texts[0]) for text in texts
    )
    if are_codes or not texts:
        return {}, []
    ways: list[Parse] = [partial(read_number, *marks) for marks in (".,", ",.") if other_kinds <= _NUMBERS]
    ways += [partial(_date, form) for form in _DATE_FORMATS if other_kinds <= _DATES]
    readings: list[list[object]] = []
    for parse in ways:
        with suppress(ValueError):
            readings.append(list(map(parse, texts)))
    if not readings or len(set(readings[0])) < len(set(texts)):  # Sections 1.1 and 1.10 are not the same.
        return {}, []
    kind = "numbers" if isinstance(readings[0][0], float) else "dates"
    for text, *meanings in zip(texts, *readings, strict=True):
        if len(set(meanings)) > 1:
            return {}, [f"has {kind} as text, left so since {text!r} can be read in two ways"]
    return dict(zip(texts, readings[0], strict=True)), [f"had {kind} as text, such as {texts[0]!r}, now converted"]


def read_number(point: str, separator: str, text: str) -> float:
    """Not `007`, nor an IP address, nor a card's number."""
    if not re.fullmatch(_NUMBER.format(point=point, separator=separator), text) or _IP_ADDRESS.fullmatch(text):
        raise ValueError(text)
    digits = re.sub(rf"[^-\d{point}]", "", text)
    if (
        len(digits.partition(point)[0]) > _MOST_DIGITS
        or len(digits.replace(point, "").strip("-0")) > _DIGITS_OF_A_FLOAT
    ):
        raise ValueError(text)
    return float(digits.replace(point, "."))


def _date(form: str, text: str) -> datetime.datetime:
    return datetime.datetime.strptime(text, form)
