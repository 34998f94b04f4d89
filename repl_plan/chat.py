"""What the runtime asks of a model. The adapters are in `repl_plan.models`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, runtime_checkable

__all__ = ["Image", "Message", "Model", "Reply", "Request"]

Purpose = Literal["cell", "description", "method", "answer", "skill", "recipe"]
Schema = dict[str, Any]


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Image:
    media_type: str
    data: str
    """In base64."""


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
    images: Mapping[int, Sequence[Image]] = field(default_factory=dict)
    """By the index of the user's message that they follow. Only a model with `sees_images` is given any."""
    reasoning: str | None = None
    """How hard to reason, such as `low`."""
    seconds: float = 600.0
    """The deadline of one attempt."""
    arguments: Sequence[str] = ()
    """For the purpose `answer`: those of each call of the function that the request is about, as text."""
    schema: Schema | None = None
    """The JSON schema that the reply should follow. A model that cannot be held to one ignores it."""
    standing_cell: str | None = None
    """If the runtime has sent an answer back for a second look: code that gives that answer again."""


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool = False
    """The reply is not complete. Unless there is a `stop_reason` or a `refusal`, the token limit ended it."""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cached_tokens: int = 0
    """Of the prompt's, those that were read from the provider's cache."""
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0
    """Of the completion's."""
    stop_reason: str | None = None
    """The provider's word, if something other than the model or the token limit ended the reply."""
    refusal: str | None = None
    """What the model or a filter said in declining to reply."""
    left_images_out: bool = False
    """The provider would not take the request's images, so it was asked without them."""
    billed: float | None = None
    """In dollars, if the provider says what it charged."""
    probability: float | None = None
    """Of this reply, if it is a choice among named answers and the model can say."""


@runtime_checkable
class Model(Protocol):
    """It may also have `sees_images`, and `cost_of(reply)`, which gives dollars or None."""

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
