"""Tools: functions that every REPL can call, and that run on the host."""

from collections.abc import Iterable
from typing import Any, Protocol

from repl_plan import events
from repl_plan._util.text import clip, well_formed
from repl_plan.errors import ReplPlanError
from repl_plan.runtime.sources import Gate


class Tool(Protocol):
    name: str
    signature: str
    """Such as `(city: str) -> float`."""
    description: str

    async def call(self, args: list[Any], kwargs: dict[str, Any]) -> Any:
        """Arguments and the result are JSON."""


class Toolbox:
    def __init__(self, tools: Iterable[Tool] = ()) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self.names = list(self.tools)

    async def use(self, use: events.ToolStarted, gate: Gate | None, emit: events.Listener) -> events.ToolFinished:
        if use.tool not in self.tools:  # Its name comes from the record.
            raise ReplPlanError(f"the run needs its tool {use.tool}: give it again with --tools or --mcp")
        allowed = not gate or await gate(f"{use.repl}:{use.step}", as_code(use))
        emit(use)
        result, error = await self._call(use) if allowed else (None, "the user did not allow this tool call")
        emit(outcome := events.ToolFinished(repl=use.repl, key=use.key, result=result, error=error))
        return outcome

    async def _call(self, use: events.ToolStarted) -> tuple[Any, str | None]:
        try:
            return await self.tools[use.tool].call(use.args, use.kwargs), None
        except (Exception, SystemExit) as error:
            return None, well_formed(clip(f"{use.tool} raised {type(error).__name__}: {error}", 1_000))


def as_code(use: events.ToolStarted) -> str:
    arguments = [*map(repr, use.args), *(f"{name}={value!r}" for name, value in use.kwargs.items())]
    return f"{use.tool}({', '.join(arguments)})"
