import sys

import pytest
from langchain_core import exceptions
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from pydantic import SecretStr

from repl_plan.chat import Reply
from repl_plan.errors import ContextOverflow, ModelError, UsageError
from repl_plan.models.specs import load_model
from tests.fake_openai import Drop, FakeOpenAI, completion, error, in_turn
from tests.models.asking import request


class Chat(GenericFakeChatModel):
    api_key: SecretStr = SecretStr("made-up-key")


def model_giving(*outcomes, **fields):
    def give(outcome):
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    return load_model(Chat(messages=map(give, outcomes), **fields), notify=print)


async def test_an_object_gives_text_counts_and_cut_off_but_no_reasoning():
    message = AIMessage(
        [{"type": "reasoning", "reasoning": "hm"}, {"type": "text", "text": "ok"}],
        usage_metadata={"input_tokens": 3, "output_tokens": 2, "total_tokens": 5},
        response_metadata={"stop_reason": "max_tokens"},
    )
    assert await model_giving(message).complete(request()) == Reply("ok", True, 3, 2)


async def test_a_reply_is_streamed_in_pieces():
    pieces = []
    assert await model_giving("one two").complete(request(on_text=pieces.append)) == Reply("one two")
    assert pieces == ["one", " ", "two"]


async def test_the_context_comes_from_the_profile():
    model = model_giving(profile={"max_input_tokens": 50_000})
    await model.start()
    assert model.context == 50_000


async def test_passing_failures_are_retried():
    model = model_giving(exceptions.ModelRateLimitError("slow down"), ConnectionResetError(), "ok")
    assert (await model.complete(request())).text == "ok"


async def test_an_overflow_is_raised_as_ours():
    with pytest.raises(ContextOverflow):
        await model_giving(exceptions.ContextOverflowError("no room")).complete(request())


async def test_other_failures_are_final_and_hide_the_objects_key():
    with pytest.raises(ModelError, match=r"ValueError: bad key \[hidden\]$"):
        await model_giving(ValueError("bad key made-up-key"), "ok").complete(request())


@pytest.mark.parametrize(
    ("package", "command"),
    [
        ("langchain.chat_models", r'pip install "repl-plan\[langchain\]"'),
        ("langchain_groq", "pip install langchain-groq"),
    ],
)
async def test_a_missing_package_gives_its_install_command(monkeypatch, package, command):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(UsageError, match=command):
        await load_model("langchain:groq:any", notify=print).start()


@pytest.mark.parametrize("on_text", [None, print])
async def test_a_spec_reaches_a_server(monkeypatch, on_text):
    pytest.importorskip("langchain_openai")
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    outcomes = [error(400, param="stop"), Drop(), completion("ok", finish_reason="length"), error(401, "made-up-key")]
    with FakeOpenAI(in_turn(*outcomes)) as server:
        model = load_model("langchain:openai:fake", base_url=server.url, notify=print)
        reply = await model.complete(request(max_tokens=7, temperature=0.5, stop=["END"], on_text=on_text))
        with pytest.raises(ModelError, match=r"401: \[hidden\]"):
            await model.complete(request(on_text=on_text))
    assert (reply.text, reply.cut_off) == ("ok", True)
    sent = server.requests[2]
    assert (sent["max_completion_tokens"], sent["temperature"], sent.get("stop")) == (7, 0.5, None)


class BedrockError(Exception):
    """As botocore's `ClientError`, whose response is a dict."""

    def __init__(self, status, message):
        self.response = {"Error": {"Message": message}, "ResponseMetadata": {"HTTPStatusCode": status}}


async def test_bedrocks_errors_are_read():
    no_stop = BedrockError(400, "This model doesn't support the stopSequences field. Remove stopSequences.")
    model = model_giving(no_stop, BedrockError(429, "Too many requests"), "ok END")
    assert (await model.complete(request(stop=["END"]))).text == "ok "


async def test_a_reason_that_two_chunks_gave_is_read_once():
    message = AIMessage("ok", response_metadata={"finish_reason": "stopstop"})
    assert await model_giving(message).complete(request()) == Reply("ok")
