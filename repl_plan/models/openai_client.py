"""Posting JSON to an OpenAI-compatible server. OpenAI's SDK takes as long to import as a short run takes in all."""

import asyncio
import json
import os
import ssl
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import anyio
import httpx2

from repl_plan.models.faults import Fault
from repl_plan.models.providers import Endpoint, ambient_headers, owner_of
from repl_plan.models.redaction import safe_line
from repl_plan.models.retry import ATTEMPTS, FEW_ATTEMPTS, TransientError

_SECONDS_TO_CONNECT = 5.0
_SECONDS_AFTER_DONE = 0.1
_ACCOUNT_VARIABLES = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
_CONNECTION_ERRORS = (httpx2.RequestError, ssl.SSLError, anyio.EndOfStream)  # httpx2 lets some TLS failures through.


class OpenAIClient:
    def __init__(self, endpoint: Endpoint, secrets: list[str]) -> None:
        self._url = endpoint.url
        self._secrets = secrets
        self._was_reached = False
        url = urlsplit(endpoint.url)
        self._http = httpx2.AsyncClient(
            base_url=url._replace(query="").geturl(),
            params=dict(parse_qsl(url.query)),
            headers=_headers(endpoint),
            follow_redirects=True,
            limits=httpx2.Limits(max_connections=1000, max_keepalive_connections=100),
            timeout=httpx2.Timeout(None, connect=_SECONDS_TO_CONNECT),  # Each request has a deadline of its own.
        )

    async def close(self) -> None:
        await self._http.aclose()

    async def post(self, path: str, body: dict[str, Any]) -> AsyncGenerator[tuple[object, bool], None]:
        """Each event of a stream, or the one body, and whether it is that body."""
        try:
            async with self._http.stream("POST", path, json=body) as response:
                if not response.is_success:
                    raise Fault.parse(await _whole(response), response.status_code, response.headers)
                if "stream" not in body or response.headers.get("content-type", "").startswith("application/json"):
                    yield await _whole(response), True
                else:
                    async for event in _events(response):
                        yield event, False
        except _CONNECTION_ERRORS as error:
            raise self._connection_failure(error) from None
        except json.JSONDecodeError as error:
            raise Fault(f"the response is broken: {error}") from None
        self._was_reached = True

    def _connection_failure(self, error: Exception) -> TransientError:
        detail = safe_line(f"{self._url} ({str(error) or type(error).__name__})", self._secrets)
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            return TransientError(
                f"cannot reach {detail}",
                attempts=ATTEMPTS // 2 if self._was_reached else FEW_ATTEMPTS,
                advice="check the network" if owner_of(self._url) else "check that the server runs, and --base-url",
            )
        return TransientError(f"lost the connection to {detail}")


def _headers(endpoint: Endpoint) -> httpx2.Headers:
    headers = httpx2.Headers({"Accept": "application/json", "User-Agent": "repl-plan"})
    if endpoint.key:
        headers["Authorization"] = f"Bearer {endpoint.key}"
    # OpenAI's variables are not for other providers, or beside another key.
    if endpoint.kind == "openai" and not endpoint.key_was_given:
        for name, variable in _ACCOUNT_VARIABLES.items():
            if value := os.environ.get(variable):
                headers[name] = value
        headers.update(ambient_headers("OPENAI_CUSTOM_HEADERS"))
    return headers


async def _whole(response: httpx2.Response) -> object:
    """The body's JSON, or else its text, such as a gateway's error page."""
    await response.aread()
    try:
        return response.json()
    except ValueError:
        return response.text.strip()


async def _events(response: httpx2.Response) -> AsyncGenerator[object, None]:
    response.headers["content-type"] = "text/event-stream"  # Some servers name another, which EventSource refuses.
    events = aiter(httpx2.EventSource(response, max_event_size=None))
    async for event in events:
        if event.data.startswith("[DONE]"):
            break
        if event.data:
            yield event.json()
    # A connection is used again only if it was read to its end. The reply is whole, so nothing here may fail it.
    with suppress(TimeoutError, *_CONNECTION_ERRORS):
        async with asyncio.timeout(_SECONDS_AFTER_DONE):
            async for _ in events:
                pass
