"""Gathering a run's tools."""

import inspect
import os
from collections.abc import Iterable, Sequence
from contextlib import AsyncExitStack
from pathlib import Path

from repl_plan._util.importing import import_file
from repl_plan.errors import UsageError
from repl_plan.kernel.protocol import PRIMITIVES
from repl_plan.runtime.toolbox import Tool
from repl_plan.settings import Settings
from repl_plan.tools.functions import FunctionTool
from repl_plan.tools.langchain import from_langchain, is_langchain_tool
from repl_plan.tools.mcp_config import read_config
from repl_plan.tools.mcp_servers import connect_all
from repl_plan.tools.schemas import identifier


async def load_tools(given: Iterable[object], settings: Settings, cleanup: AsyncExitStack) -> list[Tool]:
    tools = [*map(_as_tool, given), *(tool for path in settings.tools for tool in _public_tools(path))]
    tools += await connect_all(settings.mcp, cleanup) if settings.mcp else []
    taken: set[str] = set(PRIMITIVES)
    for tool in tools:
        if not tool.name.isidentifier():
            raise UsageError(f"a tool is called by its name, so it cannot be {tool.name}; use a named function")
        if tool.name in taken:
            raise UsageError(f"the tool name {tool.name!r} is taken, by a primitive or by another tool")
        taken.add(tool.name)
    return tools


def guarded_tools(tools: Sequence[Tool], settings: Settings) -> set[str]:
    """Those that ask before each call."""
    names = [tool.name for tool in tools]
    if unknown := [name for name in settings.ask_before if identifier(name) not in names]:
        raise UsageError(f"--ask-before {unknown[0]}: no such tool; the run has {', '.join(names) or 'none'}")
    destructive = {tool.name for tool in tools if getattr(tool, "is_destructive", False)}
    return (destructive | set(map(identifier, settings.ask_before))) - set(map(identifier, settings.allow_tool))


def files_of_tools(settings: Settings) -> list[str]:
    """The tools' code, and the MCP config with the files that it names, such as a server's script."""
    servers = read_config(settings.mcp).values() if settings.mcp else ()
    named = (
        Path(server.get("cwd", ""), word).absolute()
        for server in servers
        for word in (server.get("command", ""), server.get("envFile", ""), *map(str, server.get("args", ())))
    )
    return [*settings.tools, *filter(None, [settings.mcp]), *map(str, filter(os.path.isfile, named))]


def _as_tool(candidate: object, name: str | None = None) -> Tool:
    if is_langchain_tool(candidate):
        return from_langchain(candidate)
    if callable(candidate):
        return FunctionTool(candidate, name)
    raise UsageError(f"a tool is a function or a LangChain tool, not {type(candidate).__name__}")


def _public_tools(path: str) -> list[Tool]:
    """What `__all__` names; else the public functions that the file defines, and its LangChain tools."""
    module = import_file(path)
    exported = getattr(module, "__all__", None)
    found = [
        _as_tool(value, name)
        for name, value in vars(module).items()
        if (_is_own(name, value, module.__name__) if exported is None else name in exported)
    ]
    if not found:
        raise UsageError(f"{path} defines no public function")
    return found


def _is_own(name: str, value: object, module: str) -> bool:
    is_function = callable(value) and not inspect.isclass(value) and getattr(value, "__module__", None) == module
    return not name.startswith("_") and (is_function or is_langchain_tool(value))
