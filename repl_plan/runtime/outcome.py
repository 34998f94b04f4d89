"""Seeing a tree's work to its end, and saying how it went."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from repl_plan import events
from repl_plan.errors import ContextOverflow, ModelError, ReplPlanError
from repl_plan.kernel.protocol import Answered, Failed
from repl_plan.result import Result, Status
from repl_plan.runtime.ledger import Ledger
from repl_plan.runtime.stops import EpisodeOver, LimitReached
from repl_plan.runtime.tree import Tree

Judge = Callable[[Status, Any], bool | None]
"""A verdict on a status and an answer, if there is one to give."""


async def conclude(run: str, work: Awaitable[Answered | Failed], tree: Tree, ledger: Ledger, judge: Judge) -> Result:
    """Every outcome becomes a `RunFinished`. A cancellation or a bug is raised again after that."""
    started = time.monotonic()

    def finish(status: Status, *, answer: Any = None, error: str | None = None, model_failed: bool = False) -> Result:
        episode = tree.episode
        verdicts = [episode.success] if episode and episode.judges else []
        verdicts += [] if (verdict := judge(status, answer)) is None else [verdict]
        result = Result(
            run=run,
            status=status,
            answer=answer,
            success=all(verdicts) if verdicts else None,
            reward=episode.reward if episode and episode.judges else None,
            error=error,
            repls=tree.repls,
            model_calls=ledger.calls,
            skill_calls=tree.skill_calls,
            actions=episode.actions if episode else 0,
            prompt_tokens=ledger.prompt_tokens,
            completion_tokens=ledger.completion_tokens,
            seconds=round(time.monotonic() - started, 3),
            tokens_estimated=ledger.estimated,
            model_failed=model_failed,
        )
        tree.emit(events.RunFinished(result=result))
        return result

    try:
        ending = await _within(tree.settings.timeout, work)
    except EpisodeOver:
        if tree.episode and tree.episode.truncated and not tree.episode.success:
            return finish("limit", error="reached the environment's own limit on actions")
        return finish("finished")
    except LimitReached as limit:
        return finish("limit", error=str(limit))
    except ReplPlanError as error:
        is_outage = isinstance(error, ModelError) and not isinstance(error, ContextOverflow)
        return finish("failed", error=str(error), model_failed=is_outage)
    except asyncio.CancelledError:
        finish("interrupted", error="interrupted")
        raise
    except Exception as error:
        finish("failed", error=f"{type(error).__name__}: {error}")
        raise
    if isinstance(ending, Failed):
        return finish("failed", error=ending.reason)
    return finish("finished", answer=ending.value)


async def _within(seconds: float | None, work: Awaitable[Answered | Failed]) -> Answered | Failed:
    try:
        async with asyncio.timeout(seconds) as deadline:
            return await work
    except TimeoutError:
        if deadline.expired():
            raise LimitReached(f"reached the time limit of {seconds:g} s (--timeout)") from None
        raise
