"""What an input looks like, without its data, for a recipe's header."""

import io
import json
import math
import re
import sqlite3
from collections import Counter
from collections.abc import Collection
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from repl_plan._util.kinds import is_table
from repl_plan.kernel.guest.readers import read
from repl_plan.kernel.guest.readers.delimited import table_in_text
from repl_plan.kernel.input_files import InputFile
from repl_plan.values.frames import distinct

_SAMPLE = 1_000
_START = 30_000
_MAX_ENTRIES = 5_000
_MAX_BYTES = 20_000_000
_MAX_ROWS = 100_000
_TABLE_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".xls", ".ods", ".parquet", ".db", ".sqlite")
_DECIMAL = re.compile(r'(?<![^,;\t"\n])-?\d+(\.)\d+(?![^,;\t"\r\n])|(?<=[;\t"])-?\d+(,)\d\d?(?![^;\t"\r\n])')
_FEWEST_SUMMED = 4
_MOSTLY = 0.8
_USUAL_FROM = 6
"""A value with this many rows will hardly be absent by chance."""
_DATE = re.compile(r"(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)(?:[ T].*)?")


def profile_of(value: Any, named: Collection[str]) -> dict[str, Any]:
    try:
        return _profile(value, set(named))
    except Exception:
        return {"kind": "unreadable"}


def _profile(value: Any, named: set[str]) -> dict[str, Any]:
    if is_table(value):
        return _table(value.to_frame() if value.ndim == 1 else value, named)
    if isinstance(value, str):
        return _text(value, named)
    if isinstance(value, Path):
        return _files(list(islice(value.rglob("*"), _MAX_ENTRIES)), named) if value.is_dir() else _file(value, named)
    if isinstance(value, dict):
        is_workbook = all(map(is_table, value.values()))
        parts = {str(key): _profile(item, named) for key, item in value.items() if is_workbook or key in named}
        return {"kind": "workbook", "sheets": parts} if value and is_workbook else {"kind": "record", "fields": parts}
    if isinstance(value, list | tuple):
        if value and all(isinstance(item, Path) for item in value):
            return _files(list(value[-_MAX_ENTRIES:]), named)
        if value and all(isinstance(item, dict) for item in value):
            import pandas as pd

            return _table(pd.DataFrame(list(value)), named)
        return {"kind": "list"}
    return {"kind": "number" if type(value) in (int, float) else type(value).__name__}


def _text(text: str, named: set[str]) -> dict[str, Any]:
    if re.match(r"\s*[\[{]", text):
        with suppress(ValueError):
            return _profile(json.loads(text), named)
        with suppress(ValueError):
            return _profile([json.loads(line) for line in text.split("\n") if line.strip()], named)
    if not (profile := _long_table(text, named) or _whole_table(text, named)):
        return {"kind": "text"}
    profile["kind"] = "table in a text"
    # The reader may parse the dates, but the recipe's code sees them as they are written.
    cells = re.split(r'[,;\t"\r\n]', text[:_START])
    if form := _dates([match for cell in cells if (match := _DATE.fullmatch(cell))]).get("form"):
        profile["form"] = form
    marks = Counter(match[1] or match[2] for match in _DECIMAL.finditer(text[:_START]))
    if marks:
        profile["decimal"] = marks.most_common(1)[0][0]
    return profile


def _whole_table(text: str, named: set[str]) -> dict[str, Any] | None:
    if not (reading := table_in_text(text)):
        return None
    profile = _table(reading.value, named)
    profile["total_row"] |= "total_row" in reading.value.attrs  # Our reader leaves it out, and the recipe's may not.
    return profile


def _long_table(text: str, named: set[str]) -> dict[str, Any] | None:
    """Our reader is thorough and slow, so it gets a sample of the lines. pandas reads all, if it finds the same."""
    lines = text.strip("\r\n").split("\n")
    reading = table_in_text("\n".join(lines[:: len(lines) // _SAMPLE])) if len(lines) > 2 * _SAMPLE else None
    if reading:
        import pandas as pd

        with suppress(ValueError):
            separator = max("\t;|,", key=lines[0].count)
            whole = pd.read_csv(
                io.StringIO(text), sep=separator, keep_default_na=False, na_values=[""], low_memory=False
            )
            if list(whole.columns) == list(reading.value.columns) and len(whole) == len(lines) - 1:
                return _table(whole, named, sample=reading.value)
    return None


def _files(paths: list[Path], named: set[str]) -> dict[str, Any]:
    files = [path for path in paths if path.is_file() and not path.name.startswith(".")]
    files.sort(key=lambda path: (path.stat().st_mtime, path.name))
    newest = {path.suffix.lower(): path for path in files}
    tables = {suffix[1:]: profile_of(newest[suffix], named) for suffix in _TABLE_SUFFIXES if suffix in newest}
    suffixes = sorted(suffix[1:] for suffix in newest if re.fullmatch(r"\.[a-z][a-z0-9]{0,7}", suffix))
    depths = {len(path.parts) for path in files}
    return {"kind": "files", "suffixes": suffixes, "levels": len(depths), "newest": tables}


def _file(path: Path, named: set[str]) -> dict[str, Any]:
    if path.suffix.lower() in (".db", ".sqlite"):
        return _database(path, named)
    if path.stat().st_size > _MAX_BYTES or path.suffix.lower() not in _TABLE_SUFFIXES:
        return {"kind": "file"}
    return _profile(read(InputFile(path.name, path.read_bytes(), None)).value, named)


def _database(path: Path, named: set[str]) -> dict[str, Any]:
    import pandas as pd

    tables = {}
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            quoted = name.replace('"', '""')
            tables[name] = _table(pd.read_sql(f'SELECT * FROM "{quoted}" LIMIT {_MAX_ROWS}', database), named)
    return {"kind": "database", "tables": tables}


def _table(frame: Any, named: set[str], sample: Any = None) -> dict[str, Any]:
    if sample is None:
        sample = frame.sample(_SAMPLE, random_state=0) if len(frame) > _SAMPLE else frame
    names = enumerate(distinct(frame.columns))
    columns = {name: _column(frame.iloc[:, index], sample.iloc[:, index], named) for index, name in names}
    profile: dict[str, Any] = {"kind": "table", "rows": len(frame), "columns": columns}
    profile["total_row"] = len(frame) > _FEWEST_SUMMED and any(_ends_in_its_sum(each) for _, each in frame.items())
    if len(frame):
        with suppress(TypeError):  # Cells that hold lists cannot be hashed.
            # One repeated row may be chance, and would be a large share of a small table.
            profile["repeated"] = round(max(int(frame.duplicated().sum()) - 1, 0) / len(frame), 2)
    return profile


def _ends_in_its_sum(column: Any) -> bool:
    if column.dtype.kind not in "iuf" or (column.iloc[:-1] > 0).sum() < _FEWEST_SUMMED:
        return False
    return math.isclose(float(column.iloc[:-1].sum()), float(column.fillna(0).iloc[-1]), rel_tol=1e-6)


def _column(column: Any, sample: Any, named: set[str]) -> dict[str, Any]:
    cells = [cell for cell in sample.dropna().tolist() if str(cell).strip(" -\u2013\u2014")]
    if not cells:
        return {"empty": 1.0}
    profile: dict[str, Any] = {"empty": round(1 - len(cells) / len(sample), 2)}
    numbers = [number for cell in cells if (number := _as_number(cell)) is not None]
    dates = [match for cell in cells if (match := _DATE.fullmatch(str(cell)))]
    if len(numbers) >= _MOSTLY * len(cells):
        return _numbers(numbers) | profile
    if len(dates) >= _MOSTLY * len(cells):
        is_written = isinstance(cells[0], str)  # Dates that a reader has parsed have lost their form.
        return (_dates(dates) if is_written else {"type": "date"}) | profile
    is_text = sum(bool(re.search(r"\d", str(cell))) for cell in cells) <= (1 - _MOSTLY) * len(cells)
    with suppress(TypeError):  # Cells that hold lists cannot be counted.
        profile |= _named_values(column, named)
    return {"type": "text" if is_text else "mixed"} | profile


def _as_number(cell: Any) -> float | None:
    if type(cell) in (int, float) or (isinstance(cell, str) and re.fullmatch(r"-?\d+(\.\d+)?", cell)):
        return float(cell)
    return None


def _named_values(column: Any, named: set[str]) -> dict[str, Any]:
    counts = {str(value): count for value, count in column.value_counts().items() if value != ""}
    others = {_spelling(value) for value in counts if value not in named} - {""} if named else set()
    present = sorted(counts.keys() & named)
    profile: dict[str, Any] = {"values": present, "others": len(counts) - len(present)} if present else {}
    if usual := [value for value in present if counts[value] >= _USUAL_FROM]:
        profile["usual"] = usual
    profile["variants"] = sorted(value for value in named if _spelling(value) in others)
    return profile | {"distinct": len(counts)}


def _spelling(text: str) -> str:
    """The same for a word in another case, with other spaces, dots or hyphens, or with a doubled letter."""
    return re.sub(r"([^\W\d])\1+", r"\1", re.sub(r"[\s._-]+", "", text.casefold()))


def _numbers(numbers: list[float]) -> dict[str, Any]:
    profile: dict[str, Any] = {"type": "number"}
    if sizes := sorted(abs(number) for number in numbers if 0 < abs(number) < 1e300):
        profile["size"] = float(f"{sizes[len(sizes) // 2]:.2g}")
        profile["negative"] = round(sum(number < 0 for number in numbers) / len(sizes), 2)
        profile["spread"] = float(f"{sizes[len(sizes) * 3 // 4] / sizes[len(sizes) // 4]:.2g}")
    return profile


def _dates(dates: list[re.Match[str]]) -> dict[str, Any]:
    """The form is known only once some day is above 12."""
    for date in dates:
        first, mark, second, third = date.groups()
        if len(first) == 4:
            fields = "ydm" if int(second) > 12 else "ymd" if int(third) > 12 else ""
        else:
            fields = "mdy" if int(second) > 12 else "dmy" if int(first) > 12 else ""
        if fields:
            return {"type": "date", "form": mark.join(fields)}
    return {"type": "date"}
