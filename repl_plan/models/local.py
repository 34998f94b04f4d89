"""A model that runs on this machine, in the mistral.rs engine."""

from collections.abc import Callable

from repl_plan._util.folders import absolute
from repl_plan.chat import Reply, Request
from repl_plan.models.engine import Engine


class LocalModel:
    """`source` is a Hugging Face ID or a folder of safetensors. The context is exact only after `start`."""

    def __init__(self, source: str, *, context: int | None, notify: Callable[[str], None]) -> None:
        folder = absolute(source)
        source = str(folder.resolve()) if folder.is_dir() else source
        self.name = f"local:{source}"
        self.context = context or 8192
        self._stated_context = context
        self._notify = notify
        self._engine = Engine.shared(source)

    async def start(self) -> None:
        longest = await self._engine.load(self._notify)
        self.context = min(self._stated_context or longest, longest)

    async def complete(self, request: Request) -> Reply:
        return await self._engine.generate(request, self._notify)

    async def close(self) -> None:
        """The engine stays loaded, with its prefix cache, for this process's next run."""
