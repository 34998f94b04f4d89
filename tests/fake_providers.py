"""Handlers that make `FakeOpenAI` answer in the wire formats of Anthropic, Gemini and OpenAI's Responses API."""

from collections.abc import Callable

from tests.fake_openai import Json, Outcome, Response, Stream

Handler = Callable[[Json], Outcome]


def claude(text: str, stop_reason: str = "end_turn") -> Handler:
    usage = {
        "input_tokens": 10,
        "output_tokens": 5,
        "cache_read_input_tokens": 60,
        "cache_creation_input_tokens": 30,
        "cache_creation": {"ephemeral_5m_input_tokens": 30, "ephemeral_1h_input_tokens": 0},
    }
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude", "usage": usage}
    ending = {"stop_reason": stop_reason, "stop_sequence": None}
    totals = {name: count for name, count in usage.items() if name != "cache_creation"}
    events = [
        {"type": "message_start", "message": message | {"content": [], "usage": usage | {"output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": text}},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": totals},
        {"type": "message_stop"},
    ]
    whole = Response(200, message | ending | {"content": [{"type": "text", "text": text}]})
    return lambda request: Stream(events, named=True, done=False) if request.get("stream") else whole


def claude_error(status: int, kind: str, message: str) -> Response:
    return Response(status, {"type": "error", "error": {"type": kind, "message": message}})


def gemini(text: str, finish_reason: str = "STOP", *, streamed: bool = False) -> Outcome:
    """Gemini's request for a stream differs only in its path."""
    body = {
        "candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": finish_reason}],
        "usageMetadata": {
            "promptTokenCount": 100,
            "cachedContentTokenCount": 60,
            "candidatesTokenCount": 5,
            "thoughtsTokenCount": 20,
            "totalTokenCount": 125,
        },
    }
    return Stream([body], done=False) if streamed else Response(200, body)


def gemini_error(code: int, status: str, message: str, *details: Json) -> Response:
    return Response(code, {"error": {"code": code, "message": message, "status": status, "details": details}})


def responses_only(text: str, incomplete: str | None = None) -> Handler:
    response = {
        "object": "response",
        "status": "incomplete" if incomplete else "completed",
        "error": None,
        "incomplete_details": {"reason": incomplete} if incomplete else None,
        "output": [
            {"type": "reasoning", "summary": []},
            {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]},
        ],
        "usage": {
            "input_tokens": 100,
            "input_tokens_details": {"cached_tokens": 60},
            "output_tokens": 25,
            "output_tokens_details": {"reasoning_tokens": 20},
        },
    }
    events = [
        {"type": "response.output_text.delta", "delta": text},
        {"type": f"response.{response['status']}", "response": response},
    ]

    def handler(request: Json) -> Outcome:
        if "input" not in request:
            message = "This model is only supported in v1/responses and not in v1/chat/completions."
            return Response(404, {"error": {"message": message, "type": "invalid_request_error", "param": "model"}})
        return Stream(events, named=True, done=False) if request.get("stream") else Response(200, response)

    return handler
