"""Replies in the shapes that models send, and requests that servers refuse in part."""

import json

import pytest

from repl_plan.chat import Reply
from repl_plan.errors import ContextOverflow, ModelError, Refusal
from repl_plan.models.faults import Fault
from repl_plan.models.tool_calls import with_tool_code
from tests.fake_openai import Stream, completion, error, in_turn
from tests.models.asking import conversation, request

GROQ = "Request too large for model `x` on tokens per minute (TPM): Limit 6000, Requested 9000"


async def test_only_a_complete_reply_passes_for_one(connect, on_text):
    reasons = [None, "eos", "insufficient_system_resource", "content_filter"]
    outcomes = [completion("half END", finish_reason=reason) for reason in reasons]
    model, _ = connect(in_turn(*outcomes, completion(None, refusal="No.")))
    replies = [await model.complete(request(on_text=on_text, stop=["END"])) for _ in range(5)]
    assert [(reply.cut_off, reply.stop_reason, bool(reply.refusal)) for reply in replies] == [
        (False, None, False),
        (False, None, False),
        (True, "insufficient_system_resource", False),
        (True, "content_filter", True),
        (True, None, True),
    ]
    assert replies[-1].refusal == "No."


async def test_the_details_of_usage(connect, on_text):
    body = completion("ok")
    body["usage"]["prompt_tokens_details"] = {"cached_tokens": 4, "cache_write_tokens": 3}
    body["usage"]["completion_tokens_details"] = {"reasoning_tokens": 2}
    bare = completion("ok")
    bare["usage"]["prompt_tokens_details"] = None
    model, _ = connect(in_turn(body, bare))
    assert await model.complete(request(on_text=on_text)) == Reply("ok", False, 10, 5, 4, 3, 2)
    assert await model.complete(request(on_text=on_text)) == Reply("ok", False, 10, 5)


async def test_a_cut_off_that_comes_as_an_error(connect):
    said = "Could not finish the message because max_tokens or model output limit was reached."
    model, server = connect(in_turn(error(400, said)))
    assert (await model.complete(request()), len(server.requests)) == (Reply("", cut_off=True), 1)


async def test_a_tool_calls_code_is_gathered_from_a_stream(connect):
    deltas = [{"tool_calls": [{"index": 0, "function": {"arguments": piece}}]} for piece in ('{"code": "x', ' = 1"}')]
    events = [{"choices": [{"delta": delta}]} for delta in deltas] + [{"choices": [{"finish_reason": "tool_calls"}]}]
    model, _ = connect(in_turn(Stream(events)))
    assert await model.complete(request(on_text=print)) == Reply("```python\nx = 1\n```")


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ("x = 1", "So\n\n```python\nx = 1\n```"),
        ({"code": "x = '```'"}, "So\n\n````python\nx = '```'\n````"),
        ('{"code": "x = ', "So"),
        ('{"city": "Oslo"}', "So"),
    ],
)
def test_which_tool_calls_hold_code(arguments, text):
    assert with_tool_code("So", [arguments]) == text


async def test_the_system_message_joins_the_first_when_its_role_is_refused(connect):
    model, server = connect(lambda body: error(400, "System role not supported") if "'system'" in str(body) else "ok")
    await model.complete(conversation())
    first = server.requests[1]["messages"][0]
    assert (first["role"], first["content"][0]["text"], len(first["content"])) == ("user", "Rules\n\nLook", 2)


async def test_refused_reasoning_is_announced_once(connect, notices):
    model, _ = connect(lambda body: error(400, '"x" does not support thinking') if "reasoning_effort" in body else "ok")
    for _ in range(2):
        await model.complete(request(reasoning="low"))
    assert notices == ['--reasoning is left out for openai:fake: "x" does not support thinking']


async def test_a_cap_above_the_models_own_is_lowered(connect):
    too_large = error(400, "max_tokens is too large. This model supports at most 100 completion tokens")
    model, server = connect(lambda body: too_large if body["max_tokens"] > 100 else "ok")
    await model.complete(request())
    assert [body["max_tokens"] for body in server.requests] == [1024, 100]


@pytest.mark.parametrize(
    ("failure", "line", "sees"),
    [
        (error(500, "image input is not supported"), "cannot see images", False),
        (error(400, "content must be a string"), "cannot see images", False),
        (error(400, "image exceeds 5 MB maximum"), "did not accept it", True),
    ],
)
async def test_refused_images_give_way_to_a_line_of_text(connect, failure, line, sees):
    model, server = connect(lambda body: failure if "image_url" in json.dumps(body) else "ok")
    await model.complete(conversation())
    assert line in server.requests[1]["messages"][1]["content"]
    assert model.sees_images == sees


@pytest.mark.parametrize(
    ("failure", "kind", "words"),
    [
        (error(400, "bad messages"), ModelError, "bad messages"),
        (error(400, "flagged by our usage policy"), Refusal, "refused"),
        (error(400, "the input is longer than the context length"), ContextOverflow, "too long"),
        (error(400, "tokens to keep is greater than the context length"), ContextOverflow, "too long"),
        (error(400, "The input exceeds the maximum number of tokens allowed"), ContextOverflow, "too long"),
        (error(413, GROQ), ModelError, "--max-reply-tokens"),
        (error(413, GROQ.replace("000", "0000")), ContextOverflow, "too long"),
    ],
)
async def test_other_errors_are_not_blamed_on_images(connect, failure, kind, words):
    model, _ = connect(in_turn(failure))
    with pytest.raises(ModelError, match=words) as raised:
        await model.complete(conversation(max_tokens=8000))
    assert (raised.type, model.sees_images) == (kind, True)


@pytest.mark.parametrize(
    ("said", "seconds"),
    [("Please retry in 55.98s.", 55.98), ("try again in 1m2.5s", 62.5), ("try again in 20ms", 0.02)],
)
def test_a_wait_in_the_body(said, seconds):
    assert Fault.parse({"message": said}, 429).retry_after == seconds


async def test_a_stream_of_keep_alives_meets_its_deadline(connect, notices):
    model, _ = connect(in_turn(Stream([], endless=True)))
    with pytest.raises(ModelError, match="after 3 attempts; --request-timeout"):
        await model.complete(request(on_text=print, seconds=0.05))
    assert len(notices) == 2
