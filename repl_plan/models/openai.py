"""OpenAI's chat completions, and the servers that imitate them."""

from __future__ import annotations

import asyncio
import json
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from repl_plan._util.importing import collector_paused
from repl_plan.chat import Reply, Request
from repl_plan.errors import UsageError
from repl_plan.models.faults import Fault
from repl_plan.models.redaction import safe_line, url_secrets
from repl_plan.models.retry import ATTEMPTS, FEW_ATTEMPTS, TransientError, with_retries
from repl_plan.models.stops import stopped

if TYPE_CHECKING:
    from openai import APIConnectionError, AsyncOpenAI

    from repl_plan.models.completions import Completion

OPENAI_URL = "https://api.openai.com/v1"
OPENAI_CONTEXT = 128_000
UNKNOWN_CONTEXT = 4096
_MOST_STOP_STRINGS = 4
_DISPENSABLE = ("stop", "temperature", "max_tokens", "stream_options", "stream")


class OpenAIModel:
    is_built_in = True

    def __init__(self, model: str, *, base_url: str | None, context: int | None, notify: Callable[[str], None]) -> None:
        self._url = _checked_url(base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL)
        is_openai = f".{urlsplit(self._url).hostname}".endswith(".api.openai.com")
        self.name = f"openai:{model}"
        self.context = context or (OPENAI_CONTEXT if is_openai else UNKNOWN_CONTEXT)
        self._model = model
        self._notify = notify
        self._key = _api_key(required=is_openai)
        self._secrets = [self._key, *url_secrets(self._url)]
        # Other servers may ignore `max_completion_tokens` in silence, so they get the old name first.
        self._omitted = {"max_tokens"} if is_openai else set()
        self._client: AsyncOpenAI | None = None
        self._was_reached = False
        self._in_flight = 0

    async def start(self) -> None:
        await self._open()

    async def complete(self, request: Request) -> Reply:
        self._in_flight += 1
        try:
            return stopped(await with_retries(lambda: self._attempt(request), self._notify), request.stop)
        finally:
            self._in_flight -= 1

    async def close(self) -> None:
        # Of the runs that share a model, the last to finish closes it.
        if self._client and not self._in_flight:
            client, self._client = self._client, None
            await client.close()

    async def _open(self) -> AsyncOpenAI:
        if self._client is None:
            client = await asyncio.to_thread(self._new_client)
            self._client = self._client or client  # The loser of a race holds no connection yet.
        return self._client

    def _new_client(self) -> AsyncOpenAI:
        with collector_paused():
            from openai import AsyncOpenAI

        url = urlsplit(self._url)
        return AsyncOpenAI(
            api_key=self._key or "none",  # The SDK insists on one.
            base_url=url._replace(query="").geturl(),
            default_query=dict(parse_qsl(url.query)),
            max_retries=0,
        )

    async def _attempt(self, request: Request) -> Reply:
        while True:
            body = self._body(request)
            try:
                completion = await self._send(body, request.on_text)
            except Fault as fault:
                # Judged by what this request sent: a concurrent one may have learned the same already.
                if parameter := fault.rejected(name for name in _DISPENSABLE if name in body):
                    self._omitted.add(parameter)
                    continue
                raise fault.explained(self.name, self._secrets) from None
            if completion.stopped_while_reasoning:
                self._omitted.add("stop")
            return completion.reply()

    def _body(self, request: Request) -> dict[str, Any]:
        body: dict[str, Any] = {
            "model": self._model,
            "messages": [vars(message) for message in request.messages],
            "temperature": request.temperature,
            "max_completion_tokens" if "max_tokens" in self._omitted else "max_tokens": request.max_tokens,
        }
        if request.stop:
            body["stop"] = list(request.stop[:_MOST_STOP_STRINGS])
        if request.on_text and "stream" not in self._omitted:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        return {name: value for name, value in body.items() if name not in self._omitted}

    async def _send(self, body: dict[str, Any], on_text: Callable[[str], None] | None) -> Completion:
        client = await self._open()
        import httpx2
        import openai

        try:
            completion = await _post(client, body, on_text)
        except openai.APIStatusError as error:
            raise Fault.parse(error.body, error.status_code, error.response.headers) from None
        except openai.APIConnectionError as error:
            raise self._connection_failure(error) from None
        except openai.APIError as error:
            raise Fault.parse(error.body) from None
        except (httpx2.TransportError, json.JSONDecodeError, UnicodeDecodeError) as error:
            raise Fault(f"the response is broken: {error}") from None
        self._was_reached = True
        return completion

    def _connection_failure(self, error: APIConnectionError) -> TransientError:
        import httpx2

        cause = error.__cause__ or error
        detail = safe_line(f"{self._url} ({str(cause) or type(cause).__name__})", self._secrets)
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            return TransientError(
                f"cannot reach {detail}", attempts=ATTEMPTS // 2 if self._was_reached else FEW_ATTEMPTS
            )
        if isinstance(cause, httpx2.TimeoutException):
            return TransientError(f"no reply in time from {detail}", attempts=FEW_ATTEMPTS)
        return TransientError(f"lost the connection to {detail}")


async def _post(client: AsyncOpenAI, body: dict[str, Any], on_text: Callable[[str], None] | None) -> Completion:
    """Ask for plain JSON: the SDK's types are slow to load, and compatible servers stray from them."""
    from openai import AsyncStream

    from repl_plan.models.completions import Completion

    completion = Completion(on_text)
    if "stream" not in body:
        completion.add(await client.post("/chat/completions", body=body, cast_to=object))
    else:
        chunks = await client.post(
            "/chat/completions", body=body, cast_to=object, stream=True, stream_cls=AsyncStream[object]
        )
        async with chunks:
            if chunks.response.headers.get("content-type", "").startswith("application/json"):
                completion.add(json.loads(await chunks.response.aread()))
            else:
                async for chunk in chunks:
                    completion.add(chunk)
                if not (completion.finish_reason or completion.usage):
                    raise Fault("the stream ended before the reply did")
    if not completion.has_choice:
        raise Fault("the response holds no reply")
    return completion


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        is_valid = False
    if not is_valid:
        raise UsageError("the base URL must look like http://HOST:PORT/v1 or https://HOST/v1")
    return url


def _api_key(*, required: bool) -> str:
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if required and not key:
        raise UsageError("set OPENAI_API_KEY, or name a compatible server with --base-url")
    if not (key.isascii() and key.isprintable()):
        raise UsageError("OPENAI_API_KEY holds a character that no key has")
    return key
