"""What the runtime asks of a model. The adapters are in `repl_plan.models`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

__all__ = ["Message", "Model", "Reply", "Request"]

Purpose = Literal["cell", "description", "method"]


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    subject: str
    """The name of the REPL that the reply is for, such as `main`; for a method, the step, such as `plan`."""
    purpose: Purpose = "cell"
    max_tokens: int = 1024
    temperature: float = 0.0
    stop: Sequence[str] = ()
    on_text: Callable[[str], None] | None = None
    """When given, it gets the reply's pieces as they arrive, on the event loop's thread."""


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool = False
    """The token limit ended the reply, not the model."""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


@runtime_checkable
class Model(Protocol):
    name: str
    """How the model is shown and journalled. It holds no secret."""
    context: int
    """How many tokens a prompt and its reply may have together."""

    async def start(self) -> None:
        """Do the slow setup ahead of the first request. It may be called again, or not at all."""

    async def complete(self, request: Request) -> Reply:
        """Return one reply, or raise `ModelError` once retries are spent."""

    async def close(self) -> None:
        """Release connections. A later `complete` opens them again."""
