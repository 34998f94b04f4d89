"""One episode of a Gymnasium environment whose observations and actions are text."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, SupportsFloat, TypeVar

from repl_plan._util.text import counted, one_line, well_formed
from repl_plan.errors import ReplPlanError
from repl_plan.events import Action
from repl_plan.runtime.stops import LimitReached

T = TypeVar("T")


class TextEnv(Protocol):
    """The part of `gymnasium.Env` that we use."""

    def reset(self, *, seed: int | None = None) -> tuple[str, dict[str, Any]]: ...

    def step(self, action: str) -> tuple[str, SupportsFloat, bool, bool, dict[str, Any]]: ...

    def close(self) -> None: ...


def is_won(reward: float, terminated: bool, info: dict[str, Any]) -> bool:
    return bool(info.get("success", terminated and reward > 0))


class Episode:
    def __init__(self, env: TextEnv, *, owned: bool) -> None:
        self.task = ""
        self.kind: str | None = None
        self.instructions = ""
        self.observation = ""
        self.shows_observation = True
        self.judges = True
        self.is_live = False
        """Its actions change the world, as on a real web site."""
        self.max_actions: int | None = None
        self.actions = 0
        self.reward = 0.0
        self.success = False
        self.truncated = False
        self.is_over = False
        self._own_max_actions: int | None = None
        self._earlier_actions = 0
        self._env = env
        self._owned = owned
        # Off the event loop, and always on one thread: engines and browsers are not thread safe.
        self._thread = ThreadPoolExecutor(1, "environment")

    async def reset(self, seed: int) -> None:
        await self._on_thread(lambda: self._reset(seed))

    def allow(self, max_actions: int | None, *, after: int) -> None:
        """The limit counts afresh in each invocation. None is the environment's own."""
        self.max_actions = self._own_max_actions if max_actions is None else max_actions
        self._earlier_actions = after

    async def step(self, action: str) -> Action:
        if self.max_actions is not None and self.actions - self._earlier_actions >= self.max_actions:
            raise LimitReached(f"reached the limit of {counted(self.max_actions, 'action')} (--max-actions)")
        taken = await self._on_thread(lambda: self._step(action))
        self.actions += 1
        self.reward = round(self.reward + taken.reward, 12)
        self.observation, self.success = taken.observation, taken.success
        self.truncated = taken.truncated and not taken.terminated
        self.is_over = taken.terminated or taken.truncated
        return taken

    async def close(self) -> None:
        try:
            if self._owned:
                await self._on_thread(self._env.close)
        finally:
            self._thread.shutdown(wait=False)

    def _reset(self, seed: int) -> None:
        observation, info = self._env.reset(seed=seed)
        self.actions, self.reward, self.success, self.is_over = 0, 0.0, False, False
        self.observation = well_formed(str(observation))
        self.task = well_formed(str(info.get("task", observation)))
        self.kind = info.get("kind")
        self.instructions = info.get("instructions", "")
        self.shows_observation = info.get("show_observation", True)
        self.judges = info.get("judges", True)
        self.is_live = info.get("live", False)
        self._own_max_actions = info.get("max_actions")

    def _step(self, action: str) -> Action:
        observation, reward, terminated, truncated, info = self._env.step(action)
        return Action(
            number=self.actions + 1,
            action=action,
            observation=well_formed(str(observation)),
            reward=float(reward),
            terminated=bool(terminated),
            truncated=bool(truncated),
            success=is_won(float(reward), terminated, info),
        )

    async def _on_thread(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except ReplPlanError:
            raise
        except Exception as error:
            raise ReplPlanError(
                f"the environment raised {type(error).__name__}: {one_line(str(error), 300)}"
            ) from error
