import asyncio
import json
import random
import threading

import pytest

from repl_plan.chat import Reply
from repl_plan.errors import ContextOverflow, ModelError
from repl_plan.models.retry import ATTEMPTS
from repl_plan.models.specs import load_model
from tests.fake_openai import Drop, FakeOpenAI, Response, Stream, chunks, completion, error, in_turn
from tests.models.asking import request

OK = Reply("ok", prompt_tokens=10, completion_tokens=5)
HALF_A_REPLY = list(chunks(completion("never finished")))[:2]


async def test_a_plain_request(connect):
    model, server = connect(in_turn("ok"))
    assert await model.complete(request("Hi", max_tokens=7, stop=["END"])) == OK
    messages = [{"role": "user", "content": "Hi"}]
    assert server.requests == [
        {"model": "fake", "messages": messages, "temperature": 0, "max_tokens": 7, "stop": ["END"]}
    ]


async def test_streaming_gives_the_text_but_not_the_reasoning(connect):
    model, _ = connect(in_turn(completion("one two", reasoning="hm", reasoning_content="hm")))
    pieces = []
    assert await model.complete(request(on_text=pieces.append)) == Reply("one two", False, 10, 5)
    assert pieces == ["one", " two"]


async def test_it_works_again_after_closing(connect):
    model, _ = connect(in_turn("ok"))
    await asyncio.gather(model.start(), model.start())
    await model.close()
    assert await model.complete(request()) == OK


@pytest.mark.parametrize(
    ("body", "reply"),
    [
        (completion(None), Reply("", False, 10, 5)),
        (completion("ok", usage=None), Reply("ok")),
        (completion("ok", finish_reason="length"), Reply("ok", True, 10, 5)),
        (completion("ok END more", finish_reason="length"), Reply("ok ", False, 10, 5)),
        (completion("<think>END</think>ok"), Reply("<think>END</think>ok", False, 10, 5)),
    ],
)
async def test_a_reply_is_read_whole_or_streamed(connect, on_text, body, reply):
    model, _ = connect(in_turn(body))
    assert await model.complete(request(stop=["END"], on_text=on_text)) == reply


async def test_content_in_parts_gives_only_its_text(connect):
    parts = [{"type": "thinking", "text": "hm"}, {"type": "text", "text": "ok"}]
    model, _ = connect(in_turn(completion(parts)))
    assert await model.complete(request()) == OK


@pytest.mark.parametrize("parameter", ["stop", "temperature", "max_tokens", "stream_options", "stream"])
@pytest.mark.parametrize("in_param", [True, False])
async def test_a_rejected_parameter_is_left_out_from_then_on(connect, parameter, in_param):
    refusal = error(400, "No.", param=parameter) if in_param else error(400, f"'{parameter}' is unsupported")
    model, server = connect(lambda body: refusal if parameter in body else "ok")
    for _ in range(2):
        assert (await model.complete(request(stop=["END"], on_text=print))).text == "ok"
    assert [parameter in body for body in server.requests] == [True, False, False]
    assert ("max_completion_tokens" in server.requests[-1]) == (parameter == "max_tokens")


async def test_concurrent_requests_all_recover_from_one_rejection(connect):
    all_sent = threading.Barrier(6)

    def handler(body):
        if "stop" not in body:
            return "ok"
        all_sent.wait()
        return error(400, param="stop")

    model, _ = connect(handler)
    assert await asyncio.gather(*(model.complete(request(stop=["END"])) for _ in range(6))) == [OK] * 6


async def test_stop_strings_are_dropped_once_they_end_the_reasoning(connect):
    model, _ = connect(lambda body: completion(None, reasoning="hm") if "stop" in body else "ok")
    assert [(await model.complete(request(stop=["END"]))).text for _ in range(2)] == ["", "ok"]


@pytest.mark.parametrize(
    "overflow",
    [
        error(400, code="context_length_exceeded", param="messages"),
        error(500, type="exceed_context_size_error"),
        Response(200, {"error": {"code": 500, "type": "exceed_context_size_error"}}),
        error(400, "'max_tokens' is too large: this model's maximum context length is 4096", code=400),
        Response(400, {"object": "error", "message": "the context length is only 4096", "code": 400}),
        Response(413, "<h1>Too big</h1>"),
    ],
)
async def test_overflow_is_raised_and_never_resent(connect, on_text, overflow):
    model, server = connect(in_turn(overflow))
    with pytest.raises(ContextOverflow):
        await model.complete(request(on_text=on_text))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        (error(400, "bad messages"), "400: bad messages"),
        (error(401), "check the API key"),
        (error(404, "no such\nmodel"), "no such model"),
        (error(429, code="insufficient_quota"), "quota"),
        (error(429, retry_after=3600), "a wait of 3,600 s"),
        (Response(429, {}, {"Retry-After": "Fri, 31 Dec 2100 23:59:59 GMT"}), "a wait of"),
        (Response(200, {"error": {"message": "no", "code": 401}, "choices": None}), "check the API key"),
    ],
)
async def test_lasting_failures_take_one_request(connect, on_text, failure, words):
    model, server = connect(in_turn(failure))
    with pytest.raises(ModelError, match=words):
        await model.complete(request(on_text=on_text))
    assert len(server.requests) == 1


PASSING_FAILURES = [
    error(429),
    error(503),
    Drop(),
    Response(502, "<h1>Bad gateway</h1>"),
    Response(200, "<h1>Not JSON</h1>"),
    Response(200, '{"choices": [', {"Content-Type": "application/json"}),
    Response(200, {"error": "overloaded", "choices": None}),
    Response(200, {"choices": []}),
    Stream(HALF_A_REPLY, broken=True),
    Stream(HALF_A_REPLY),
    Stream([*HALF_A_REPLY, {"error": {"message": "overloaded"}}]),
]


@pytest.mark.parametrize("failure", PASSING_FAILURES)
async def test_passing_failures_are_retried(connect, notices, on_text, failure):
    model, _ = connect(in_turn(failure, failure, failure, "ok"))
    assert await model.complete(request(on_text=on_text)) == OK
    assert len(notices) == (1 if failure == error(429) else 3)


async def test_many_requests_survive_a_fifth_of_them_failing(connect, on_text):
    chance = random.Random(0)
    model, _ = connect(lambda body: chance.choice(PASSING_FAILURES) if chance.random() < 0.2 else "ok")

    async def worker():
        return [await model.complete(request(on_text=on_text)) for _ in range(20)]

    assert await asyncio.gather(*(worker() for _ in range(8))) == [[OK] * 20] * 8


async def test_the_server_sets_the_wait(connect, notices):
    in_ms = Response(503, {}, {"retry-after-ms": "200", "Retry-After": "9"})
    model, _ = connect(in_turn(error(503, retry_after=0.1), in_ms, "ok"))
    await model.complete(request())
    assert [notice.rpartition("; ")[2] for notice in notices] == ["trying again in 0.1 s", "trying again in 0.2 s"]


async def test_retries_end(connect):
    model, server = connect(in_turn(error(500)))
    with pytest.raises(ModelError, match="gave up"):
        await model.complete(request())
    assert len(server.requests) == ATTEMPTS


async def test_a_server_that_is_not_there_is_given_up_soon():
    with FakeOpenAI(in_turn("ok")) as server:
        url = server.url.replace("//", "//me:pw@")
    model = load_model("openai:fake", base_url=url, notify=print)
    with pytest.raises(ModelError, match=f"cannot reach {server.url} .* after 3 attempts"):
        await model.complete(request())
    await model.close()


async def test_secrets_that_a_server_repeats_are_hidden(connect, notices, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Pass: made-up-header")
    monkeypatch.setenv("OTHER_TOKEN", "made-up-token")
    echo = "made-up-key made-up-header made-up-token made-up-password made-up-query"
    model, _ = connect(
        in_turn(error(500, echo), error(401, echo)),
        url=lambda url: url.replace("//", "//me:made-up-password@") + "?key=made-up-query",
    )
    with pytest.raises(ModelError, match="401") as raised:
        await model.complete(request())
    assert "made-up" not in f"{raised.value} {notices} {model.name}"


async def test_the_key_is_sent(connect, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key\n")
    model, server = connect(in_turn("ok"))
    await model.complete(request())
    assert server.headers[0]["authorization"] == "Bearer made-up-key"


@pytest.mark.parametrize(
    ("spec", "api_key", "is_sent"), [("openai:a", None, True), ("openai:a", "given", False), ("ollama:a", None, False)]
)
async def test_the_account_goes_only_with_openais_own_key(connect, monkeypatch, spec, api_key, is_sent):
    monkeypatch.setenv("OPENAI_ORG_ID", "org")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "project")
    model, server = connect(in_turn("ok"), spec, api_key=api_key)
    await model.complete(request())
    sent = [server.headers[0].get(name) for name in ("openai-organization", "openai-project")]
    assert sent == (["org", "project"] if is_sent else [None, None])


async def test_the_query_of_the_base_url_is_kept(connect):
    model, server = connect(in_turn("ok"), url=lambda url: f"{url}/?api-version=1")
    await model.complete(request())
    assert server.paths == ["/v1/chat/completions?api-version=1"]


async def test_a_redirect_to_another_server_is_followed_without_the_key(connect, on_text):
    with FakeOpenAI(in_turn("ok")) as other:
        model, _ = connect(in_turn(Response(307, "", {"Location": f"{other.url}/chat/completions"})), api_key="given")
        assert await model.complete(request(on_text=on_text)) == OK
    assert "authorization" not in other.headers[0]


async def test_a_proxy_is_used(connect, monkeypatch):
    with FakeOpenAI(in_turn("ok")) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        model, server = connect(in_turn("not through the proxy"))
        assert await model.complete(request()) == OK
    assert proxy.paths == [f"{server.url}/chat/completions"]


async def test_a_stream_may_have_another_content_type_and_empty_events(connect):
    events = "".join(f"data: {json.dumps(chunk)}\r\n\r\n" for chunk in chunks(completion("ok")))
    model, _ = connect(in_turn(Response(200, f"event: ping\n\n{events}", {"Content-Type": "text/plain"})))
    assert await model.complete(request(on_text=print)) == OK


async def test_streams_share_one_connection(connect):
    threads = set()  # The server has one for each connection.
    model, _ = connect(lambda body: threads.add(threading.current_thread()) or "ok")
    for _ in range(3):
        await model.complete(request(on_text=print))
    assert len(threads) == 1


async def test_a_connection_that_breaks_after_the_end_of_a_stream_does_not_fail_it(connect, notices):
    events = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks(completion("ok")))
    for ending in ({"Connection": "close"}, {}):  # The rest of the body is dropped, or never comes.
        model, _ = connect(in_turn(Response(200, f"{events}data: [DONE]\n\n", {"Content-Length": "99999"} | ending)))
        assert (await model.complete(request(on_text=print)), notices) == (OK, [])
