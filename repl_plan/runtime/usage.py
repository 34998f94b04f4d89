"""What replies cost. Every total, in a result or on a screen, is summed here."""

from typing import NamedTuple

from repl_plan.events import Replied


class Usage(NamedTuple):
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    estimated: bool = False

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def plus(self, reply: Replied) -> "Usage":
        return Usage(
            self.calls + 1,
            self.prompt_tokens + reply.prompt_tokens,
            self.completion_tokens + reply.completion_tokens,
            self.estimated or reply.estimated,
        )
