"""A destructive tool asks first, and no other does."""

import json
import sys
from pathlib import Path

import pytest

import repl_plan
from tests.support import play

SERVER = """
from mcp.server import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("files")

@server.tool(annotations=ToolAnnotations(destructive_hint=True))
def wipe(name: str) -> str:
    return name

@server.tool()
def look() -> int:
    return 1

server.run()
"""
CALLS = """
def attempt(tool, name):
    try:
        return tool(name)
    except ToolError:
        return None
answer([look(), attempt(wipe, 'a'), attempt(wipe, 'b'), attempt(wipe, 'c')])
"""


def wipe(name: str) -> str:
    return name


def look() -> int:
    return 1


def test_an_mcp_tool_that_declares_itself_destructive_asks_and_its_server_is_protected():
    Path("server.py").write_text(SERVER)
    Path("mcp.json").write_text(json.dumps({"servers": {"files": {"command": sys.executable, "args": ["server.py"]}}}))
    asked, replies = [], iter(["no", "yes", None])
    edits = [f"open('{name}', 'w')" for name in ("server.py", "mcp.json")]
    played = play(*edits, CALLS, mcp="mcp.json", on_question=lambda text: (asked.append(text), next(replies))[1])
    assert played.answer == [1, None, "b", None] and len(asked) == 3 and "wipe('a')" in asked[0]
    assert all("cannot change" in cell.error for cell in played.cells()[:2])


def test_always_asks_once():
    asked = []
    played = play(CALLS, tools=[wipe, look], ask_before="wipe", on_question=lambda text: asked.append(text) or "Always")
    assert played.answer == [1, "a", "b", "c"] and len(asked) == 1


def test_with_nobody_to_ask_it_is_refused_and_the_flag_is_named():
    played = play(CALLS, tools=[wipe, look], ask_before="wipe")
    assert played.answer == [1, None, None, None] and "--allow-tool wipe" in played.result.warnings[0]
    assert repl_plan.undo(played.result.run).tool_calls == {"look": 1}
    assert play(CALLS, tools=[wipe, look], ask_before="wipe", allow_tool="wipe").answer == [1, "a", "b", "c"]


def test_a_misspelled_name_is_refused():
    with pytest.raises(repl_plan.UsageError, match="--ask-before wype: no such tool"):
        play(CALLS, tools=[wipe, look], ask_before="wype")
