"""Which model answers a request."""

from dataclasses import dataclass

from repl_plan.chat import Model
from repl_plan.prompt.history import Call


@dataclass(frozen=True)
class Router:
    main: Model

    def choose(self, call: Call) -> Model:
        return self.main

    def may_ask_again(self, call: Call) -> bool:
        """A script, or a user's own `Model`, may have no reply for a request that earlier releases did not make."""
        return getattr(self.choose(call), "is_built_in", False)

    async def close(self) -> None:
        await self.main.close()
