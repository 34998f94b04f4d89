"""The MCP server, on standard input and output."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import redirect_stdout, suppress
from importlib.metadata import version
from itertools import count
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from repl_plan import events
from repl_plan._util.concurrency import call_off_loop
from repl_plan._util.text import one_line
from repl_plan.errors import ReplPlanError
from repl_plan.result import Result
from repl_plan.serving.results import tool_result
from repl_plan.serving.tools import ServedTool
from repl_plan.session.front_end import FrontEnd
from repl_plan.session.sessions import run_job

_SECONDS_BETWEEN_REPORTS = 5
_INSTRUCTIONS = (
    "Each call is a run of repl-plan. Its result has the run's id, its status, the answer, any error, the warnings, "
    "and the files that it changed. Pass warnings on to the user. `repl-plan undo RUN` takes the changes back. "
    "An answer with the status unsure failed a second check: tell the user both values, and do not rely on either. "
    "A recipe stops if its input is not as it was; whether to accept that is for the user to decide."
)


async def serve(tools: Mapping[str, ServedTool], log: Callable[[str], None]) -> None:
    """Until the client goes away. A run that is under way then stops, and can be resumed."""
    calls = _Calls(tools, log)
    server: Server[Any] = Server(
        "repl-plan",
        version=version("repl-plan"),
        instructions=_INSTRUCTIONS,
        on_list_tools=calls.list_tools,
        on_call_tool=calls.call_tool,
    )
    try:
        async with stdio_server(stdin=_requests()) as (read, write):  # type: ignore[arg-type]
            # The SDK turns the descriptor aside, but what `print` has buffered would come out after it turns it back.
            with redirect_stdout(sys.stderr):
                await server.run(read, write, server.create_initialization_options())
    except* BrokenPipeError:
        pass
    finally:
        await calls.wait_for_runs()


async def _requests() -> AsyncIterator[str]:
    """The SDK's own reader cannot be cancelled, so a signal would not end the server. Tools get an empty stdin."""
    wire = os.fdopen(os.dup(0), encoding="utf-8", errors="replace", closefd=False)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    while line := await call_off_loop(wire.readline):
        yield line


class _Calls:
    def __init__(self, tools: Mapping[str, ServedTool], log: Callable[[str], None]) -> None:
        self._tools = tools
        self._log = log
        # A change to a file is known to be a run's only while no other runs in the folder.
        self._turn = asyncio.Lock()
        self._runs: set[asyncio.Task[Result]] = set()

    async def list_tools(self, context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        listed = []
        for name, tool in self._tools.items():
            description, schema = tool.describe()
            listed.append(types.Tool(name=name, description=description, input_schema=schema))
        return types.ListToolsResult(tools=listed)

    async def call_tool(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in self._tools:
            problem = f"there is no tool {one_line(params.name)!r}; this server has {', '.join(self._tools)}"
            raise MCPError(types.INVALID_PARAMS, problem)
        # A task of its own is cancelled once. The SDK would cancel each step of its cleaning up, too.
        run = asyncio.create_task(self._run(self._tools[params.name], params.arguments or {}))
        self._runs.add(run)
        run.add_done_callback(self._runs.discard)
        try:
            for reports in count(1):
                await asyncio.wait([run], timeout=_SECONDS_BETWEEN_REPORTS)
                if run.done():
                    break
                await context.session.report_progress(reports)  # Some clients give up on a silent call.
        finally:
            run.cancel()
        return tool_result(run.result())

    async def _run(self, tool: ServedTool, arguments: Mapping[str, Any]) -> Result:
        async with self._turn:
            try:
                job = await call_off_loop(tool.job, arguments)
                return await run_job(job, FrontEnd(listeners=[self._hear]))
            except ReplPlanError as error:
                return Result(run=None, status="failed", error=one_line(str(error), 2_000))

    def _hear(self, event: events.Event) -> None:
        with suppress(OSError):  # A client that has gone has closed the log too.
            match event:
                case events.Notice(text=text):
                    self._log(text)
                case events.RunFinished(result=result):
                    self._log(f"run {result.run} {result.status}")

    async def wait_for_runs(self) -> None:
        await asyncio.gather(*self._runs, return_exceptions=True)
