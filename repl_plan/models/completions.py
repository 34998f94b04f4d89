"""Reading chat completions, whole or streamed, as compatible servers really send them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from repl_plan.chat import Reply
from repl_plan.models.faults import Fault


class _Message(BaseModel):
    content: str | list[dict[str, Any]] | None = None
    reasoning: object = None
    reasoning_content: object = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(str(part.get("text", "")) for part in self.content if part.get("type") == "text")
        return self.content or ""


class _Choice(BaseModel):
    message: _Message | None = Field(None, validation_alias=AliasChoices("delta", "message"))
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Body(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: object = None
    kind: str | None = Field(None, alias="object")


@dataclass
class Completion:
    """A reply, gathered from one response body or from the chunks of a stream."""

    on_text: Callable[[str], None] | None
    text: str = ""
    has_choice: bool = False
    has_reasoning: bool = False
    finish_reason: str | None = None
    usage: _Usage | None = None

    def add(self, data: object) -> None:
        try:
            body = _Body.model_validate(data)
        except ValidationError:
            raise Fault(f"the response is not a chat completion: {data}") from None
        if body.error or body.kind == "error":
            raise Fault.parse(data)
        self.usage = body.usage or self.usage
        if not body.choices:
            return
        choice = body.choices[0]
        message = choice.message or _Message()
        self.has_choice = True
        self.has_reasoning |= bool(message.reasoning or message.reasoning_content)
        self.finish_reason = choice.finish_reason or self.finish_reason
        self.text += message.text
        if message.text and self.on_text:
            self.on_text(message.text)

    @property
    def stopped_while_reasoning(self) -> bool:
        in_field = self.has_reasoning and not self.text.strip()
        in_text = "<think>" in self.text and "</think>" not in self.text
        return self.finish_reason == "stop" and (in_field or in_text)

    def reply(self) -> Reply:
        usage = self.usage or _Usage()
        # A filter, like the token limit, can end a reply in the middle of its code.
        cut_off = self.finish_reason in ("length", "content_filter")
        return Reply(self.text, cut_off, usage.prompt_tokens, usage.completion_tokens)
