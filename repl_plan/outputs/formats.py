"""An answer as the text of a file."""

import csv
import io
import json
import re
from typing import Any

from repl_plan._util.spreadsheets import as_text
from repl_plan.outputs.tables import as_table, cell_text, laid_out

_MARKUP = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")  # Inside a word, an underscore is plain.


def json_text(answer: Any) -> str:
    return json.dumps(answer, ensure_ascii=False, indent=2) + "\n"


def plain_text(answer: Any) -> str:
    return answer.removesuffix("\n") + "\n" if isinstance(answer, str) else json_text(answer)


def csv_text(answer: Any) -> str:
    table, text = laid_out(answer), io.StringIO()
    rows = [table.columns, *table.rows] if table.columns else table.rows
    csv.writer(text).writerows([as_text(cell_text(cell)) for cell in row] for row in rows)
    return text.getvalue()


def markdown_text(answer: Any) -> str:
    if table := as_table(answer):
        rows = [table.columns, ["---"] * len(table.columns), *table.rows]
        return "".join(f"| {' | '.join(map(_markdown_cell, row))} |\n" for row in rows)
    return f"```json\n{json_text(answer)}```\n" if isinstance(answer, list | dict) else plain_text(answer)


def _markdown_cell(value: Any) -> str:
    return "<br>".join(_MARKUP.sub(r"\\\g<0>", cell_text(value)).splitlines())
