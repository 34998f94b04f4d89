"""The agent as a LangChain Runnable, and as a LangChain tool."""

from collections.abc import Mapping
from typing import Any

from langchain_core.runnables import Runnable, RunnableLambda
from langchain_core.tools import BaseTool, StructuredTool, ToolException

from repl_plan._util.blocking import run_blocking
from repl_plan.api import asolve
from repl_plan.errors import ReplPlanError, UsageError

_DESCRIPTION = "Solve a self-contained task by writing and running Python. Give the whole task, with its data."


def as_runnable(**options: Any) -> Runnable[str | Mapping[str, Any], Any]:
    """From a task, or `{"task": ..., "inputs": {...}}`, to the answer. A run that does not finish raises."""

    async def solve_async(request: str | Mapping[str, Any]) -> Any:
        result = await asolve(**_with_request(options, request if isinstance(request, Mapping) else {"task": request}))
        if result.status != "finished":
            raise ReplPlanError(f"run {result.run} ended as {result.status}: {result.error}")
        return result.answer

    return RunnableLambda(lambda request: run_blocking(solve_async(request)), solve_async, name="repl_plan")


def as_tool(name: str = "repl_plan", description: str = _DESCRIPTION, **options: Any) -> BaseTool:
    """For another agent to call. A failed run is the tool's output, so that the agent can react."""
    runnable = as_runnable(**options)

    async def solve_async(task: str) -> Any:
        try:
            return await runnable.ainvoke(task)
        except ReplPlanError as error:
            raise ToolException(str(error)) from error

    def solve(task: str) -> Any:
        return run_blocking(solve_async(task))

    return StructuredTool.from_function(solve, solve_async, name=name, description=description, handle_tool_error=True)


def _with_request(options: dict[str, Any], request: Mapping[str, Any]) -> dict[str, Any]:
    """A request may come from a stranger, so it cannot change a setting such as `sandbox`."""
    if unknown := sorted(request.keys() - {"task", "inputs"}):
        raise UsageError(f'a request has a "task" and "inputs", not {unknown[0]!r}')
    task = _text(request["task"]) if request.get("task") else options.get("task")
    return options | {"task": task, "inputs": {**(options.get("inputs") or {}), **(request.get("inputs") or {})}}


def _text(request: Any) -> str:
    """A prompt template or a chat model may come before us in a chain."""
    return str(request.to_string() if hasattr(request, "to_string") else getattr(request, "text", request))
