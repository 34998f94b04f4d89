"""An answer as an Excel workbook."""

import io
import re
from typing import Any

from repl_plan._util.text import well_formed
from repl_plan.outputs.tables import Table, as_table, cell_text, laid_out

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_576, 16_384, 32_767
_EXACT_INTEGERS = 10**15
_SHEET_NAME = re.compile(r"(?!')[^\\/?*:\[\]\x00-\x1f]{1,31}(?<!')")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def workbook_bytes(answer: Any) -> bytes:
    """It raises `ValueError` for an answer that Excel would cut."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    sheets = {name: _grid(table) for name, table in _sheets(answer).items()}
    workbook, data = Workbook(write_only=True), io.BytesIO()
    for name, grid in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in grid:
            cells = [WriteOnlyCell(sheet, value) if isinstance(value, str) else value for value in row]
            for cell, value in zip(cells, row, strict=True):
                if isinstance(value, str):
                    cell.data_type = "s"  # Or "=1+1" would be a formula, and "#N/A" an error.
            sheet.append(cells)
    workbook.save(data)
    return data.getvalue()


def _sheets(answer: Any) -> dict[str, Table]:
    """A dict of tables has a sheet for each. A key that Excel refuses as a name goes in its sheet's first row."""
    tables = {key: as_table(value) for key, value in answer.items()} if isinstance(answer, dict) else {}
    if not any(tables.values()) or any(table is None and answer[key] != [] for key, table in tables.items()):
        return {"Answer": laid_out(answer)}
    sheets: dict[str, Table] = {}
    for number, key in enumerate(tables, 1):
        table = laid_out(answer[key])
        if _SHEET_NAME.fullmatch(key) and key.lower() not in map(str.lower, sheets):
            sheets[key] = table
        else:
            sheets[f"Table ({number})"] = Table([], [[key], table.columns, *table.rows])
    return sheets


def _grid(table: Table) -> list[list[Any]]:
    rows = [table.columns, *table.rows] if table.columns else table.rows
    if len(rows) > _MOST_ROWS or max(map(len, rows), default=0) > _MOST_COLUMNS:
        raise ValueError(f"a sheet holds at most {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns")
    return [[_cell(value) for value in row] for row in rows]


def _cell(value: Any) -> Any:
    """Excel rounds a number to 15 digits, so a longer integer is written as text."""
    if value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < _EXACT_INTEGERS):
        return value
    text = _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", well_formed(cell_text(value)))
    if len(text) > _LONGEST_CELL:
        raise ValueError(f"a cell holds at most {_LONGEST_CELL:,} characters, and one has {len(text):,}")
    return text
