"""Any LangChain chat model, named by a spec or given as an object."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

from repl_plan._util.importing import import_extra
from repl_plan.chat import Reply, Request
from repl_plan.errors import ContextOverflow, ModelError, UsageError
from repl_plan.models.faults import Fault
from repl_plan.models.openai import UNKNOWN_CONTEXT
from repl_plan.models.redaction import safe_line, url_secrets
from repl_plan.models.retry import FEW_ATTEMPTS, TransientError, with_retries
from repl_plan.models.stops import stopped

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage

# Each integration has its own names for these.
_TOKEN_CAP_FIELDS = ("max_tokens", "max_output_tokens", "max_new_tokens", "num_predict")
_FINISH_KEYS = ("finish_reason", "stop_reason", "stopReason", "done_reason")
_CUT_OFF_REASONS = {"length", "max_tokens", "model_context_window_exceeded", "content_filter"}


class LangChainModel:
    is_built_in = True

    def __init__(
        self,
        name: str,
        build: Callable[[], BaseChatModel],
        *,
        tunable: bool,
        context: int | None,
        notify: Callable[[str], None],
        base_url: str | None = None,
    ) -> None:
        self.name = name
        self.context = context or UNKNOWN_CONTEXT
        self._build = build
        self._tunable = tunable
        self._stated_context = context
        self._notify = notify
        self._secrets = url_secrets(base_url or "")
        self._omitted: set[str] = set()
        self._chat: BaseChatModel | None = None

    @classmethod
    def from_spec(
        cls, provider: str, model: str, *, base_url: str | None, context: int | None, notify: Callable[[str], None]
    ) -> Self:
        return cls(
            f"langchain:{provider}:{model}",
            lambda: _init_chat_model(provider, model, base_url),
            tunable=True,
            context=context,
            notify=notify,
            base_url=base_url,
        )

    @classmethod
    def from_object(cls, chat: BaseChatModel, *, context: int | None, notify: Callable[[str], None]) -> Self:
        """The object keeps its own temperature and token cap."""
        model = getattr(chat, "model_name", None) or getattr(chat, "model", None)
        name = f"{type(chat).__name__}({model})" if isinstance(model, str) else type(chat).__name__
        return cls(name, lambda: chat, tunable=False, context=context, notify=notify)

    async def start(self) -> None:
        await self._open()

    async def complete(self, request: Request) -> Reply:
        return stopped(await with_retries(lambda: self._attempt(request), self._notify), request.stop)

    async def close(self) -> None:
        """LangChain has no way to close a model: each integration owns its connections."""

    async def _open(self) -> BaseChatModel:
        if self._chat is None:
            chat = await asyncio.to_thread(self._build)
            self.context = self._stated_context or _context_of(chat)
            self._secrets += _secrets_of(chat)
            self._chat = chat
        return self._chat

    async def _attempt(self, request: Request) -> Reply:
        chat = await self._open()
        while True:
            sent = {"stop", "temperature"} - self._omitted
            tuned = _tuned(chat, request, with_temperature="temperature" in sent) if self._tunable else chat
            try:
                return _reply(await _ask(tuned, request, with_stop="stop" in sent))
            except Exception as error:  # Integrations raise their providers' own types.
                if parameter := _fault(error).rejected(sent):
                    self._omitted.add(parameter)
                    continue
                raise self._explained(error) from None

    def _explained(self, error: Exception) -> ModelError | TransientError:
        from langchain_core.exceptions import ContextOverflowError

        fault = _fault(error)
        said = safe_line(fault.message, self._secrets)
        if isinstance(error, ContextOverflowError):
            return ContextOverflow(f"the prompt is too long for {self.name}: {said}")
        if fault.status or fault.is_overflow:
            return fault.explained(self.name, self._secrets)
        kinds = " ".join(kind.__name__ for cause in (error, error.__cause__) for kind in type(cause).__mro__)
        if any(kind in kinds for kind in ("ConnectError", "ConnectionRefusedError", "Timeout")):
            return TransientError(f"cannot reach {self.name}: {said}", attempts=FEW_ATTEMPTS)
        is_dropped = any(kind in kinds for kind in ("ConnectionError", "TransportError"))
        if is_dropped or fault.labels or getattr(error, "is_retryable", False):
            return fault.explained(self.name, self._secrets)
        return ModelError(f"{self.name} failed with {type(error).__name__}: {said}")


def _init_chat_model(provider: str, model: str, base_url: str | None) -> BaseChatModel:
    init_chat_model = import_extra("langchain.chat_models", extra="langchain").init_chat_model
    settings: dict[str, Any] = {"base_url": base_url} if base_url else {}
    try:
        chat: BaseChatModel = init_chat_model(model, model_provider=provider, **settings)
    except Exception as error:  # For a missing integration, LangChain's message gives the install command.
        said = safe_line(_without_inputs(error), url_secrets(base_url or ""))
        raise UsageError(f"cannot set up langchain:{provider}:{model}: {said}") from None
    return chat


def _without_inputs(error: Exception) -> str:
    """Pydantic quotes the ends of a model's settings, which may be the ends of a key."""
    from pydantic import ValidationError

    if isinstance(error, ValidationError):
        return "; ".join(detail["msg"] for detail in error.errors())
    return str(error)


def _context_of(chat: BaseChatModel) -> int:
    return getattr(chat, "num_ctx", None) or (chat.profile or {}).get("max_input_tokens") or UNKNOWN_CONTEXT


def _secrets_of(chat: BaseChatModel) -> list[str]:
    from pydantic import SecretStr

    return [value.get_secret_value() for value in vars(chat).values() if isinstance(value, SecretStr)]


def _tuned(chat: BaseChatModel, request: Request, *, with_temperature: bool) -> BaseChatModel:
    settings: dict[str, float | None] = dict.fromkeys(_TOKEN_CAP_FIELDS, request.max_tokens)
    settings["temperature"] = request.temperature if with_temperature else None
    fields = type(chat).model_fields
    return chat.model_copy(update={name: value for name, value in settings.items() if name in fields})


async def _ask(chat: BaseChatModel, request: Request, *, with_stop: bool) -> AIMessage:
    messages = [(message.role, message.content) for message in request.messages]
    stop = list(request.stop) if with_stop and request.stop else None
    if request.on_text is None:
        return await chat.ainvoke(messages, stop=stop)
    chunks = []
    async for chunk in chat.astream(messages, stop=stop):
        chunks.append(chunk)
        if chunk.text:
            request.on_text(str(chunk.text))
    return chunks[0] + chunks[1:] if len(chunks) > 1 else chunks[0]


def _reply(message: AIMessage) -> Reply:
    reasons = {str(message.response_metadata.get(key)).lower() for key in _FINISH_KEYS}
    usage = message.usage_metadata
    return Reply(
        text=str(message.text),
        cut_off=bool(reasons & _CUT_OFF_REASONS),
        prompt_tokens=usage["input_tokens"] if usage else None,
        completion_tokens=usage["output_tokens"] if usage else None,
    )


def _fault(error: Exception) -> Fault:
    """Most providers' SDKs shape their errors alike."""
    response = getattr(error, "response", None)
    status = getattr(error, "status_code", None) or getattr(response, "status_code", None)
    return Fault.parse(
        getattr(error, "body", None) or str(error),
        status if isinstance(status, int) and status >= 400 else None,
        getattr(response, "headers", None),
    )
