"""Making a LangChain chat model: from a built-in spec, from a `langchain:` spec, or from the user's object."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from repl_plan._util.importing import collector_paused, import_extra
from repl_plan.models.providers import Endpoint, ambient_headers, owner_of, url_of

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_NO_KEY = "none"
"""The SDKs insist on a key, and look in the environment if given an empty one."""
_SECONDS_TO_CONNECT = 5.0
_KIND_OF_PROVIDER = {"openai": "openai", "anthropic": "anthropic", "google_genai": "gemini", "ollama": "ollama"}
_KIND_OF_CLASS = {
    "ChatOpenAI": "openai",
    "ChatAnthropic": "anthropic",
    "ChatGoogleGenerativeAI": "gemini",
    "ChatOllama": "ollama",
}
_URL_FIELDS = ("openai_api_base", "anthropic_api_url", "base_url")


@dataclass(frozen=True)
class Source:
    """How to make a chat model, and what is known of it before it is made."""

    name: str
    model: str
    build: Callable[[], BaseChatModel]
    url: str | None = field(repr=False)
    """None stands for the own host of a provider that has no spec here."""
    key: str = field(default="", repr=False)
    key_source: str = ""
    is_users_object: bool = False
    """If so, it keeps its own temperature and token cap."""
    close: Callable[[Any], Awaitable[None]] | None = None

    @property
    def owner(self) -> str | None:
        return owner_of(self.url) if self.url else None


def built_in(model: str, endpoint: Endpoint) -> Source:
    is_claude = endpoint.kind == "anthropic"
    return Source(
        f"{endpoint.kind}:{model}",
        model,
        lambda: (_anthropic if is_claude else _gemini)(model, endpoint),
        endpoint.url,
        endpoint.key,
        endpoint.key_source,
        close=lambda chat: chat.async_client.close() if is_claude else chat.aclose(),
    )


def named(provider: str, model: str, base_url: str | None, api_key: str | None) -> Source:
    settings: dict[str, Any] = {"base_url": base_url} if base_url else {}
    if api_key is not None:
        settings["api_key"] = api_key or _NO_KEY

    def build() -> BaseChatModel:
        init_chat_model = import_extra("langchain.chat_models", extra="langchain").init_chat_model
        chat: BaseChatModel = init_chat_model(model, model_provider=provider, **settings)
        return chat

    url = _url(_KIND_OF_PROVIDER.get(provider), base_url)
    return Source(f"langchain:{provider}:{model}", model, build, url, api_key or "")


def given(chat: BaseChatModel) -> Source:
    title = type(chat).__name__
    model = _text_field(chat, "model_name", "model")
    url = _url(_KIND_OF_CLASS.get(title), _text_field(chat, *_URL_FIELDS))
    return Source(f"{title}({model})" if model else title, model, lambda: chat, url, is_users_object=True)


def _url(kind: str | None, base_url: str | None) -> str | None:
    return url_of(kind, base_url) if kind else base_url or None


def _text_field(chat: BaseChatModel, *names: str) -> str:
    return next((value for name in names if isinstance(value := getattr(chat, name, None), str) and value), "")


def _anthropic(model: str, endpoint: Endpoint) -> BaseChatModel:
    with collector_paused():
        from anthropic import AsyncAnthropic, Omit, Timeout
        from langchain_anthropic import ChatAnthropic

    unwanted = ambient_headers("ANTHROPIC_CUSTOM_HEADERS") if endpoint.key_was_given else {}
    key = endpoint.key or _NO_KEY
    own = {"authorization": f"Bearer {key}", "x-api-key": key}
    headers: dict[str, Any] = {name: own.get(name.lower(), Omit()) for name in unwanted}
    # The integration's own client is shared by the whole process, and so cannot be closed with its event loop.
    client = AsyncAnthropic(
        api_key=key,
        base_url=endpoint.url,
        default_headers=headers,
        max_retries=0,
        timeout=Timeout(None, connect=_SECONDS_TO_CONNECT),
    )
    return ChatAnthropic(model_name=model, async_client=client, timeout=None, stop=None)


def _gemini(model: str, endpoint: Endpoint) -> BaseChatModel:
    with collector_paused():
        from langchain_google_genai import ChatGoogleGenerativeAI

    # Its `max_retries` counts the first attempt too.
    return ChatGoogleGenerativeAI(
        model=model, api_key=endpoint.key or _NO_KEY, base_url=endpoint.url, vertexai=False, max_retries=1
    )
