"""Each provider's spec, through its real client."""

from functools import reduce
from operator import getitem

import pytest

from repl_plan.chat import Reply
from repl_plan.errors import ContextOverflow, ModelError
from tests.fake_openai import Response, in_turn
from tests.fake_providers import claude, claude_error, gemini, gemini_error, responses_only
from tests.models.asking import PICTURE, conversation, request

MARKER = {"cache_control": {"type": "ephemeral"}}
SAID = '{"answer": true}'
HANDLERS = {
    "openai": in_turn("ok"),
    "openrouter": in_turn("ok"),
    "ollama": in_turn("ok"),
    "anthropic": claude("ok"),
    "gemini": in_turn(gemini("ok")),
}


@pytest.mark.parametrize("kind", HANDLERS)
@pytest.mark.parametrize("api_key", [None, "made-up-given", ""])
async def test_a_provider_gets_its_own_key_and_no_other(connect, monkeypatch, kind, api_key):
    for name in HANDLERS:
        monkeypatch.setenv(f"{name.upper()}_API_KEY", f"made-up-{name}")
    for name in ("openai", "anthropic"):
        monkeypatch.setenv(f"{name.upper()}_CUSTOM_HEADERS", f"X-Pass: made-up-{name}\nauthorization: made-up-{name}")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "made-up-anthropic")
    model, server = connect(HANDLERS[kind], f"{kind}:any", api_key=api_key)
    assert (await model.complete(request())).text == "ok"
    sent = {value.removeprefix("Bearer ") for value in server.headers[0].values() if "made-up" in value}
    assert sent == {f"made-up-{kind}" if api_key is None else api_key} - {""}


@pytest.mark.parametrize(
    ("spec", "handler", "place"),
    [
        ("openai:any", in_turn(SAID), "response_format.json_schema.schema"),
        ("openai:any", responses_only(SAID), "text.format.schema"),
        ("anthropic:claude-sonnet-5-6", claude(SAID), "output_config.format.schema"),
        ("gemini:any", in_turn(gemini(SAID)), "generationConfig.responseJsonSchema"),
    ],
)
async def test_a_reply_is_held_to_a_schema(connect, spec, handler, place):
    model, server = connect(handler, spec)
    assert (await model.complete(request(schema={"type": "boolean"}))).text == "true"
    sent = reduce(getitem, place.split("."), server.requests[-1])
    assert (sent["properties"], sent["required"]) == ({"answer": {"type": "boolean"}}, ["answer"])


async def test_claude(connect, on_text):
    model, server = connect(claude("ok"), "anthropic:claude-sonnet-5-6")
    reply = await model.complete(conversation(on_text=on_text, reasoning="low", max_tokens=500_000))
    assert reply == Reply("ok", False, 100, 5, cached_tokens=60, cache_write_tokens=30)
    [sent] = server.requests
    assert (sent["max_tokens"], sent["output_config"], sent.get("temperature")) == (128_000, {"effort": "low"}, None)
    assert sent["system"] == [{"type": "text", "text": "Rules"} | MARKER]
    assert sent["messages"][-1]["content"] == [{"type": "text", "text": "Go"} | MARKER]
    assert sent["messages"][0]["content"][1]["source"] == {"type": "base64", **vars(PICTURE)}
    await model.close()
    assert (await model.complete(request())).text == "ok"


@pytest.mark.parametrize(
    ("reason", "stop_reason"), [("max_tokens", None), ("refusal", "refusal"), ("pause_turn", "pause_turn")]
)
async def test_claudes_endings(connect, reason, stop_reason):
    model, _ = connect(claude("half", reason), "anthropic:any")
    reply = await model.complete(request(on_text=print))
    assert (reply.cut_off, reply.stop_reason, bool(reply.refusal)) == (True, stop_reason, reason == "refusal")


async def test_claudes_errors(connect, notices):
    outcomes = in_turn(
        claude_error(529, "overloaded_error", "Overloaded"),
        claude_error(400, "invalid_request_error", "This model does not support the effort parameter."),
        claude_error(400, "invalid_request_error", "prompt is too long: 300000 tokens > 200000 maximum"),
        claude_error(401, "authentication_error", "invalid key made-up-key"),
    )
    model, server = connect(outcomes, "anthropic:any", api_key="made-up-key")
    with pytest.raises(ContextOverflow):
        await model.complete(request(reasoning="low"))
    with pytest.raises(ModelError, match=r"invalid key \[hidden\] \(check the API key in api_key"):
        await model.complete(request(reasoning="low"))
    assert ["output_config" in body for body in server.requests] == [True, True, False, False]
    assert ["529" in notices[0], "--reasoning" in notices[1]] == [True] * len(notices)


@pytest.mark.parametrize(
    ("name", "temperature", "on_text"), [("gemini-2.0-flash", 0, None), ("gemini-3-pro-preview", None, print)]
)
async def test_gemini(connect, on_text, name, temperature):
    model, server = connect(in_turn(gemini("ok", streamed=bool(on_text))), f"gemini:{name}")
    reply = await model.complete(conversation(on_text=on_text, reasoning="low", max_tokens=7))
    assert reply == Reply("ok", False, 100, 25, cached_tokens=60, reasoning_tokens=20)
    [sent] = server.requests
    config = sent["generationConfig"]
    assert (config["maxOutputTokens"], config.get("temperature")) == (7, temperature)
    assert list(config["thinkingConfig"].values()) == ["LOW"]
    assert PICTURE.data in sent["contents"][0]["parts"][1]["inlineData"].values()
    await model.close()
    assert (await model.complete(request(on_text=on_text))).text == "ok"


async def test_geminis_endings_and_errors(connect, notices):
    wait = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "555s"}
    outcomes = in_turn(
        gemini_error(503, "UNAVAILABLE", "The model is overloaded."),
        gemini_error(400, "INVALID_ARGUMENT", "Thinking level is not supported for this model."),
        gemini("half", "RECITATION"),
        Response(200, {"promptFeedback": {"blockReason": "SAFETY"}}),
        gemini_error(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota.", wait),
        gemini_error(400, "INVALID_ARGUMENT", "API key not valid."),
    )
    model, _ = connect(outcomes, "gemini:any")
    reply = await model.complete(request(reasoning="low"))
    assert (reply.cut_off, reply.stop_reason, bool(reply.refusal)) == (True, "RECITATION", True)
    assert ["503" in notices[0], "--reasoning" in notices[1]] == [True] * len(notices)
    assert (await model.complete(request())).refusal.endswith("the reason SAFETY")
    for words in ("a wait of 555 s", "GEMINI_API_KEY"):
        with pytest.raises(ModelError, match=words):
            await model.complete(request())


@pytest.mark.parametrize("name", ["anthropic/claude-sonnet-4.5", "qwen/qwen3"])
async def test_openrouter_has_its_own_reasoning_and_marks_claudes_cache(connect, name):
    model, server = connect(in_turn("ok"), f"openrouter:{name}")
    await model.complete(conversation(reasoning="low"))
    [sent] = server.requests
    assert sent["reasoning"] == {"effort": "low"}
    marked = [index for index, message in enumerate(sent["messages"]) if "cache_control" in str(message)]
    assert marked == ([0, 3] if "claude" in name else [])


@pytest.mark.parametrize("incomplete", [None, "max_output_tokens"])
async def test_a_model_that_only_the_responses_api_serves(connect, on_text, incomplete):
    model, server = connect(responses_only("ok", incomplete))
    for _ in range(2):
        reply = await model.complete(conversation(on_text=on_text, reasoning="high"))
        assert reply == Reply("ok", bool(incomplete), 100, 25, cached_tokens=60, reasoning_tokens=20)
    assert server.paths == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]
    sent = server.requests[-1]
    assert (sent["reasoning"], sent["store"]) == ({"effort": "high"}, False)
    assert sent["input"][1]["content"][1]["type"] == "input_image"


@pytest.mark.parametrize("kind", ["openai", "gemini"])
async def test_a_socks_proxy_that_the_server_is_exempt_from(connect, monkeypatch, kind):
    model, server = connect(HANDLERS[kind], f"{kind}:any")
    monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    await model.start()
    assert (await model.complete(request())).text == "ok"
