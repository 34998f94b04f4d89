"""Gathering a run's tools."""

import inspect
import sys
from collections.abc import Iterable
from contextlib import AsyncExitStack

from repl_plan.errors import UsageError
from repl_plan.importing import import_file
from repl_plan.kernel.protocol import PRIMITIVES
from repl_plan.runtime.toolbox import Tool
from repl_plan.settings import Settings
from repl_plan.tools.functions import FunctionTool
from repl_plan.tools.mcp_servers import connect_all
from repl_plan.tools.schemas import from_langchain


async def load_tools(given: Iterable[object], settings: Settings, cleanup: AsyncExitStack) -> list[Tool]:
    tools = [_as_tool(each) for each in (*given, *(each for path in settings.tools for each in _public_tools(path)))]
    tools += await connect_all(settings.mcp, cleanup) if settings.mcp else []
    taken: set[str] = set(PRIMITIVES)
    for tool in tools:
        if not tool.name.isidentifier():
            raise UsageError(f"a tool is called by its name, so it cannot be {tool.name}; use a named function")
        if tool.name in taken:
            raise UsageError(f"the tool name {tool.name!r} is taken, by a primitive or by another tool")
        taken.add(tool.name)
    return tools


def _as_tool(candidate: object) -> Tool:
    if _is_langchain_tool(candidate):
        return from_langchain(candidate)
    if callable(candidate):
        return FunctionTool(candidate)
    raise UsageError(f"a tool is a function or a LangChain tool, not {type(candidate).__name__}")


def _public_tools(path: str) -> list[object]:
    """What `__all__` names; else the public functions that the file defines, and its LangChain tools."""
    module = import_file(path)
    found = [
        value
        for name, value in vars(module).items()
        if name in getattr(module, "__all__", ())
        or (not hasattr(module, "__all__") and _is_own(name, value, module.__name__))
    ]
    if not found:
        raise UsageError(f"{path} defines no public function")
    return found


def _is_own(name: str, value: object, module: str) -> bool:
    is_function = callable(value) and not inspect.isclass(value) and getattr(value, "__module__", None) == module
    return not name.startswith("_") and (is_function or _is_langchain_tool(value))


def _is_langchain_tool(candidate: object) -> bool:
    tools = sys.modules.get("langchain_core.tools.base")  # Whoever made one has imported this.
    return tools is not None and isinstance(candidate, tools.BaseTool)
