"""`solve` and `asolve`."""

import asyncio
import os
from collections.abc import Callable, Coroutine, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial, update_wrapper
from typing import Any, ParamSpec, TypeVar

from repl_plan.errors import UsageError
from repl_plan.events import Listener
from repl_plan.result import Result
from repl_plan.runtime.acceptance import Acceptance
from repl_plan.runtime.episode import TextEnv
from repl_plan.session.job import Job
from repl_plan.session.runner import run_job
from repl_plan.settings import EnvSpec, Settings
from repl_plan.tools.langchain import is_langchain_tool

P = ParamSpec("P")
T = TypeVar("T")


async def asolve(
    task: str | None = None,
    *,
    model: object = None,
    inputs: Mapping[str, Any] | None = None,
    env: str | TextEnv | None = None,
    data: str | os.PathLike[str] | None = None,
    env_options: Mapping[str, Any] | None = None,
    tools: Iterable[object] = (),
    output_type: Any = None,
    check: Callable[[Any], Any] | None = None,
    on_event: Listener | None = None,
    **settings: Any,
) -> Result:
    """Solve one task. `settings` are the command line's flags, such as `max_calls=50`.

    A run that fails or reaches a limit is a `Result` too; a wrong request raises `UsageError`.
    """
    if not isinstance(task, str | None):
        raise UsageError(f"the task is a text, not {type(task).__name__}; data goes in inputs")
    if not isinstance(inputs, Mapping | None):
        raise UsageError(f"inputs takes a dict from variable names to values, not {type(inputs).__name__}")
    if (data or env_options) and not isinstance(env, str):
        raise UsageError("data and env_options need env, as a name")
    tools = _as_list(tools)
    tool_files = [each for each in tools if isinstance(each, str | os.PathLike)]
    acceptance = Acceptance(output_type, check)
    job = Job(
        task=task,
        model=model,
        inputs=inputs or {},
        env=EnvSpec(env, os.fspath(data) if data else None, dict(env_options or {})) if isinstance(env, str) else env,
        tools=[each for each in tools if not isinstance(each, str | os.PathLike)],
        acceptance=acceptance,
        settings=Settings.from_keywords(settings | {"tools": tool_files}),
        listeners=[on_event] if on_event else [],
    )
    result = await run_job(job)
    has_answer = result.status == "finished" and not (env and result.answer is None)
    return replace(result, answer=acceptance.convert(result.answer)) if has_answer else result


def _as_list(tools: object) -> list[object]:
    if isinstance(tools, Iterable) and not isinstance(tools, str) and not is_langchain_tool(tools):
        return list(tools)
    return [] if tools is None else [tools]


def _with_parameters_of(twin: Callable[P, object]) -> Callable[[Callable[..., T]], Callable[P, T]]:
    """For editors, type checkers and `help`."""
    return partial(update_wrapper, wrapped=twin, assigned=(), updated=())


@_with_parameters_of(asolve)
def solve(task: str | None = None, **options: Any) -> Result:
    """The blocking twin of `asolve`. It also works inside a running event loop, as in a notebook."""
    return run_blocking(asolve(task, **options))


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    if asyncio._get_running_loop() is None:
        return asyncio.run(work)
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    def run_and_close() -> T:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            return runner.get_loop().run_until_complete(task)

    with ThreadPoolExecutor(1, "repl-plan") as thread:
        try:
            return thread.submit(run_and_close).result()
        except KeyboardInterrupt:
            with suppress(RuntimeError):  # It has just ended.
                loop.call_soon_threadsafe(task.cancel)  # Leaving the `with` waits for the clean-up.
            raise
