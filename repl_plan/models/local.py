"""A model that runs on this machine, in the mistral.rs engine."""

import asyncio
import time
from collections.abc import Callable

from repl_plan._util.folders import absolute
from repl_plan.chat import Reply, Request
from repl_plan.errors import ModelError
from repl_plan.models import built_in
from repl_plan.models.engine import Engine
from repl_plan.profile import Profile

_SECONDS_BEFORE_RETRY = 10


class LocalModel:
    """`source` is a Hugging Face ID or a folder of safetensors. The context is exact only after `start`."""

    def __init__(self, source: str, *, context: int | None, notify: Callable[[str], None]) -> None:
        folder = absolute(source)
        source = str(folder.resolve()) if folder.is_dir() else source
        self.name = f"local:{source}"
        self.context = context or 8192
        self._is_usual = source == built_in.USUAL
        self._stated_context = context
        self._notify = notify
        self._engine = Engine.shared(source)
        self._starting = asyncio.Lock()
        self._failure: ModelError | None = None
        self._retry_at = 0.0

    @property
    def profile(self) -> Profile:
        return Profile(context=self.context, leans_to_no=self._is_usual, cost_of=self.cost_of)

    async def start(self) -> None:
        """A run starts the model early and again at its first request. One failed preparation answers both."""
        async with self._starting:
            if self._failure and time.monotonic() < self._retry_at:
                raise self._failure
            try:
                longest = await self._engine.load(self._notify)
            except ModelError as failure:
                self._failure, self._retry_at = failure, time.monotonic() + _SECONDS_BEFORE_RETRY
                if self._is_usual:
                    self._failure = ModelError(f"{failure}. A smaller model is --model local:{built_in.SMALLER}")
                raise self._failure from None
        self.context = min(self._stated_context or longest, longest)

    async def complete(self, request: Request) -> Reply:
        return await self._engine.generate(request, self._notify)

    def cost_of(self, reply: Reply) -> float | None:
        return 0.0

    async def close(self) -> None:
        """The engine stays loaded, with its prefix cache, for this process's next run."""
