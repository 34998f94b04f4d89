"""An OpenAI-compatible chat server on loopback, driven by a function.

with FakeOpenAI(lambda request: completion("answer(5)")) as server:
    solve("...", model="openai:fake", base_url=server.url)
"""

import json
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

Json = dict[str, Any]


@dataclass(frozen=True)
class Response:
    """Sent as it is, even to a request for a stream. A string body is not encoded as JSON."""

    status: int
    body: object
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Stream:
    """Exactly these events. When `broken`, the connection drops after them."""

    events: list[Json]
    broken: bool = False
    endless: bool = False
    """Keep-alives follow the events, until the client hangs up."""
    named: bool = False
    """Each event is named after its `type`, as Anthropic's are."""
    done: bool = True
    """OpenAI's `[DONE]` ends the stream."""


@dataclass(frozen=True)
class Drop:
    """Close the connection without a response."""


Outcome = str | Json | Response | Stream | Drop
"""A string stands for `completion(string)`. A completion is streamed if the request asks for that."""


def completion(
    content: str | None,
    *,
    finish_reason: str = "stop",
    usage: tuple[int, int] | None = (10, 5),
    **message_fields: object,
) -> Json:
    """A chat completion. `usage` is the prompt's and the reply's token counts."""
    message = {"role": "assistant", "content": content, **message_fields}
    body: Json = {
        "id": "fake",
        "object": "chat.completion",
        "created": 0,
        "model": "fake",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
    }
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1], "total_tokens": sum(usage)}
    return body


def error(status: int, message: str = "failed", *, retry_after: float | None = None, **fields: object) -> Response:
    """An error in OpenAI's form. `fields` are such as `code`, `param` and `type`."""
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Response(status, {"error": {"message": message, **fields}}, headers)


def chunks(body: Json, *, with_usage: bool = True) -> Iterator[Json]:
    """A completion as the events of a stream, a word at a time."""
    envelope = {"id": "fake", "object": "chat.completion.chunk", "created": 0, "model": "fake"}
    choice = body["choices"][0]
    words = re.findall(r"\s*\S+|\s+", choice["message"]["content"] or "")
    for delta in [{**choice["message"], "content": None}, *({"content": word} for word in words)]:
        yield {**envelope, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield {**envelope, "choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    if with_usage and "usage" in body:
        yield {**envelope, "choices": [], "usage": body["usage"]}


def in_turn(*outcomes: Outcome) -> Callable[[Json], Outcome]:
    """A handler that gives these outcomes in order, and then the last one for ever."""
    remaining = iter(outcomes)
    return lambda request: next(remaining, outcomes[-1])


class FakeOpenAI(ThreadingHTTPServer):
    """Serves while its `with` block lasts. The handler runs on one thread per connection."""

    request_queue_size = 256

    def __init__(self, handler: Callable[[Json], Outcome]) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        self.handler = handler
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests: list[Json] = []
        self.headers: list[dict[str, str]] = []
        """Each request's headers, with their names in lower case."""
        self.paths: list[str] = []
        self.pages: dict[str, Callable[[], Response]] = {}
        """What answers the paths that describe the server, such as `/props`. They are not among `requests`."""

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.shutdown()
        self.server_close()


class _Connection(BaseHTTPRequestHandler):
    server: FakeOpenAI
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # a cancelled client hangs up
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Keep test output clean."""

    def do_GET(self) -> None:
        self._send(self.server.pages.get(self.path, lambda: error(404))())

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path in self.server.pages:
            self.do_GET()
            return
        self.server.paths.append(self.path)
        self.server.requests.append(request)
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        outcome = self.server.handler(request)
        match completion(outcome) if isinstance(outcome, str) else outcome:
            case Drop():
                self.close_connection = True
            case Response() as response:
                self._send(response)
            case Stream() as stream:
                self._stream(stream)
            case dict() as body if request.get("stream"):
                with_usage = request.get("stream_options", {}).get("include_usage", False)
                self._stream(Stream(list(chunks(body, with_usage=with_usage))))
            case body:
                self._send(Response(200, body))

    def _send(self, response: Response) -> None:
        if isinstance(response.body, str):
            kind, data = "text/html", response.body.encode()
        else:
            kind, data = "application/json", json.dumps(response.body).encode()
        self._begin(response.status, {"Content-Type": kind, "Content-Length": str(len(data))} | response.headers)
        self.wfile.write(data)

    def _stream(self, stream: Stream) -> None:
        self._begin(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for event in stream.events:
            name = f"event: {event['type']}\n" if stream.named else ""
            self._write_chunk(f"{name}data: {json.dumps(event)}\n\n".encode())
        while stream.endless:
            self._write_chunk(b": keep-alive\n\n")
            time.sleep(0.01)
        if stream.broken:
            self.close_connection = True
        else:
            if stream.done:
                self._write_chunk(b"data: [DONE]\n\n")
            self._write_chunk(b"")

    def _begin(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _write_chunk(self, data: bytes) -> None:
        self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))
