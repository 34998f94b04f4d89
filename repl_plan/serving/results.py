"""A run's result as the result of a tool call."""

import json
import re
from typing import Any

from mcp.types import CallToolResult, TextContent

from repl_plan._util.files import write_text
from repl_plan._util.folders import run_folder
from repl_plan._util.text import well_formed
from repl_plan.errors import ReplPlanError
from repl_plan.result import Result

_ROOM = {"answer": 30_000, "changes": 5_000, "warnings": 5_000, "error": 5_000}
"""In characters of JSON. Together they stay under what an editor passes on to its model."""
_START_SHOWN = 2_000
_WHOLE_RESULT = "result.json"
_SURROGATE = re.compile("[\ud800-\udfff]")


def tool_result(result: Result) -> CallToolResult:
    fields = {name: getattr(result, name) for name in ("run", "status", "answer", "error", "warnings", "changes")}
    text = _as_json(_fitted(fields))
    return CallToolResult(
        content=[TextContent(text=text)], structured_content=json.loads(text), is_error=result.status != "finished"
    )


def _fitted(fields: dict[str, Any]) -> dict[str, Any]:
    """A field that is too long is left out, so that no caller takes a part of it for the whole."""
    starts = {name: text[:_START_SHOWN] for name in _ROOM if len(text := _as_json(fields[name])) > _ROOM[name]}
    if not starts or fields["run"] is None:  # A refusal has no folder, and its error is cut already.
        return fields
    file = run_folder(fields["run"]) / _WHOLE_RESULT
    try:
        write_text(file, _as_json(fields))
        place = {"whole_result": str(file)}
    except ReplPlanError as error:
        place = {"not_saved": str(error)}
    kept = {name: value for name, value in fields.items() if name not in starts}
    return kept | {"too_long": place | {f"start_of_{name}": start for name, start in starts.items()}}


def _as_json(value: object) -> str:
    """The protocol's UTF-8 cannot hold a lone surrogate, so its escape is written out as text."""
    return _SURROGATE.sub(lambda found: "\\" + well_formed(found[0]), json.dumps(value, ensure_ascii=False))
