"""Tools: functions that every REPL can call, and that run on the host."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from repl_plan import events
from repl_plan._util.text import clip, well_formed
from repl_plan.errors import ReplPlanError
from repl_plan.kernel.protocol import PRIMITIVES, Members
from repl_plan.values.decoding import decode
from repl_plan.values.encoding import encode_result
from repl_plan.values.tags import as_call

Allow = Callable[[events.ToolStarted], Awaitable[str | None]]
"""Gives the reason to refuse a call, if there is one."""


@dataclass(frozen=True)
class Constructor:
    """A class that a tool takes. Cells get a stand-in of its name."""

    kind: type
    name: str
    signature: str
    description: str
    members: Members


class Tool(Protocol):
    name: str
    signature: str
    """Such as `(city: str) -> float`."""
    description: str
    constructors: Sequence[Constructor]

    async def call(self, args: list[Any], kwargs: dict[str, Any]) -> Any:
        """Arguments and the result are live values."""


def constructors_of(tools: Sequence[Tool]) -> list[Constructor]:
    """Without those whose name also means something else."""
    distinct = {each.kind: each for tool in tools for each in tool.constructors}.values()
    uses = Counter([*PRIMITIVES, *(tool.name for tool in tools), *(each.name for each in distinct)])
    return [each for each in distinct if uses[each.name] == 1]


class Toolbox:
    def __init__(self, tools: Iterable[Tool] = ()) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self.names = list(self.tools)
        self.constructors = {each.name: each.members for each in constructors_of(list(self.tools.values()))}
        self._warned: set[str] = set()

    async def use(self, use: events.ToolStarted, allow: Allow, emit: events.Listener) -> events.ToolFinished:
        if use.tool not in self.tools:  # Its name comes from the record.
            raise ReplPlanError(f"the run needs its tool {use.tool}: give it again with --tools or --mcp")
        refusal = await allow(use)
        emit(use)
        result, error = (None, refusal) if refusal else await self._call(use, emit)
        emit(outcome := events.ToolFinished(repl=use.repl, key=use.key, result=result, error=error))
        return outcome

    async def _call(self, use: events.ToolStarted, emit: events.Listener) -> tuple[Any, str | None]:
        tool, failure = self.tools[use.tool], f"{use.tool} was not called, since an argument raised"
        classes = {each.name: each.kind for each in tool.constructors}
        try:
            args, kwargs = decode(use.args, classes), {key: decode(each, classes) for key, each in use.kwargs.items()}
            failure = f"{use.tool} raised"
            result = encode_result(await tool.call(args, kwargs))
        except (Exception, SystemExit) as error:
            return None, well_formed(clip(f"{failure} {type(error).__name__}: {error}", 1_000))
        if result.unknown and use.tool not in self._warned:
            self._warned.add(use.tool)
            text = f"the tool {use.tool} returned a value of type {result.unknown[0]}, and cells got only its repr"
            emit(events.Notice(text=text, is_warning=True))
        return result.data, None


def as_code(use: events.ToolStarted) -> str:
    return as_call(use.tool, use.args, use.kwargs)
