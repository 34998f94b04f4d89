"""A provider's faults, from the server to the result."""

import json

from tests.fake_openai import FakeOpenAI, completion, error, in_turn
from tests.support import cell, cli, solve

KEY = "sk-made-up-0123456789abcdefghij"


def served(handler, **options):
    with FakeOpenAI(handler) as server:
        return solve(model="openai:fake", base_url=server.url, **options), server.requests


def test_a_cut_off_reply_does_not_run():
    played, _ = served(in_turn(completion('```python\nact("buy")\ntotal = 12', finish_reason="length"), "answer(1)"))
    assert [each.code for each in played.cells()] == ["answer(1)"]
    assert "cut off" in played.prompts()[1]


def test_null_content_is_an_empty_reply_that_counts():
    played, _ = served(in_turn(completion(None), cell("answer(5)")))
    assert (played.answer, played.result.model_calls, played.result.prompt_tokens) == (5, 2, 20)


def test_endless_nulls_stop():
    played, requests = served(in_turn(completion(None)), max_turns=3)
    assert (played.result.status, len(requests)) == ("limit", 3)


def test_retries_use_up_no_turns():
    played, _ = served(in_turn(*[error(429, retry_after=0)] * 3, cell("answer(5)")), max_turns=1, max_calls=1)
    assert played.answer == 5


def test_a_token_cap_bites_without_usage():
    played, requests = served(in_turn(completion(cell("print(1)"), usage=None)), max_tokens=50)
    assert (played.result.status, len(requests)) == ("limit", 1)
    assert played.result.tokens_estimated
    assert played.result.completion_tokens > 0


def overflow():
    return error(400, "too long", code="context_length_exceeded", param="messages")


def test_an_overflow_trims_old_steps_and_keeps_the_task():
    steps = [cell(f"print('{letter}' * 1500)") for letter in "vwxyz"]
    played, requests = served(
        in_turn(*steps, overflow(), overflow(), "answer(5)"), task="Find Rosebud.", context=32_000
    )
    sixth, shorter, shortest = (json.dumps(request["messages"]) for request in requests[5:])
    assert played.answer == 5
    assert len(sixth) > len(shorter) > len(shortest)
    assert "Find Rosebud." in shortest
    assert "zzz" in shortest


def test_an_endless_overflow_fails_with_no_request_repeated():
    played, requests = served(in_turn(overflow()))
    assert played.result.status == "failed"
    assert "context" in played.result.error
    assert len(set(map(json.dumps, requests))) == len(requests)


def test_the_key_reaches_only_the_server(home):
    handler = in_turn(cell("import os\nprint(dict(os.environ))"), error(401, f"Incorrect API key: {KEY}"))
    with FakeOpenAI(handler) as server:
        done = cli("solve", "Look.", "--model", "openai:fake", "--base-url", server.url, env={"OPENAI_API_KEY": KEY})
    kept = "".join(file.read_text(errors="replace") for file in home.rglob("*") if file.is_file())
    assert done.returncode == 1
    assert KEY in server.headers[0]["authorization"]
    assert "PYTHONHASHSEED" in kept
    assert KEY not in done.stdout + done.stderr + kept + json.dumps(server.requests)


def test_a_password_in_the_address_is_not_kept(home):
    with FakeOpenAI(in_turn("answer(1)")) as server:
        played = solve(model="openai:fake", base_url=server.url.replace("//", "//me:hunter2@"))
    assert played.answer == 1
    assert "hunter2" not in next(home.rglob("journal.jsonl")).read_text() + repr(played.events)
