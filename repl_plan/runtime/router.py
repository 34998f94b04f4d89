"""Which model answers a request."""

from dataclasses import dataclass

from repl_plan.chat import Model
from repl_plan.prompt.history import Call


@dataclass(frozen=True)
class Router:
    main: Model

    def choose(self, call: Call) -> Model:
        return self.main

    async def close(self) -> None:
        await self.main.close()
