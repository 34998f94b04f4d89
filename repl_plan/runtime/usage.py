"""What replies cost. Every total, in a result or on a screen, is summed here."""

from typing import Any, NamedTuple

from repl_plan.events import Replied


class Usage(NamedTuple):
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    cost: float | None = 0.0
    """None once a reply had no price."""
    estimated: bool = False

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def plus(self, reply: Replied) -> "Usage":
        return Usage(
            self.calls + 1,
            self.prompt_tokens + reply.prompt_tokens,
            self.completion_tokens + reply.completion_tokens,
            self.cached_tokens + reply.cached_tokens,
            self.reasoning_tokens + reply.reasoning_tokens,
            None if self.cost is None or reply.cost is None else round(self.cost + reply.cost, 12),
            self.estimated or reply.estimated,
        )

    def for_result(self) -> dict[str, Any]:
        return {"model_calls": self.calls} | {name: getattr(self, name) for name in self._fields[1:-1]}
