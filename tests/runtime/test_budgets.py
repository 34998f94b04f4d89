import asyncio

import pytest

from repl_plan import events
from tests.support import Costly, play, replies, solve


@pytest.mark.parametrize("ending", ["answer(1)", "fail('no')"])
def test_the_whole_tree_is_counted(ending):
    main = ["try:\n    child()\nexcept SubtaskError:\n    pass\nanswer()"]
    result = solve(model=Costly(replies(main, child=["grandchild()", ending], grandchild=["answer()"]))).result
    assert (result.status, result.repls, result.model_calls) == ("finished", 3, 6)
    assert result.prompt_tokens + result.completion_tokens == 600


def test_one_cap_covers_the_tree_and_cannot_be_caught():
    main = "while True:\n    try:\n        dither()\n    except:\n        pass"
    result = solve(model=Costly(replies(main, dither="pass")), max_tokens=500).result
    assert (result.status, result.model_calls) == ("limit", 5)
    assert "--max-tokens" in result.error


@pytest.mark.parametrize("limit", [{"max_calls": 5}, {"max_tokens": 500}])
def test_parallel_children_cannot_overshoot(limit):
    result = solve(model=Costly(replies("parallel(echo, range(30))", echo="answer()")), **limit).result
    assert (result.status, result.model_calls) == ("limit", 5)


def test_a_child_that_runs_out_of_turns_or_depth_or_repeats_an_error_fails():
    main = """
reasons = []
for attempt in (lambda: dither(), lambda: dig(), lambda: stumble()):
    try:
        attempt()
    except SubtaskError as error:
        reasons.append(str(error))
answer(reasons)"""
    dig = "try:\n    dig()\nexcept SubtaskError as error:\n    fail(error)"
    played = play(main, children={"dither": "pass", "dig": dig, "stumble": "1 / 0"}, max_turns=5, max_depth=2)
    turns, depth, repeats = played.answer
    assert "--max-turns" in turns
    assert "--max-depth" in depth
    assert "ZeroDivisionError" in repeats
    assert [len(played.prompts(name)) for name in ("dither", "dig", "stumble")] == [5, 2, 3]


def test_the_runs_time_limit():
    result = play("import time\ntime.sleep(600)", timeout=0.2).result
    assert result.status == "limit"
    assert "--timeout" in result.error


class LastFirst(Costly):
    """Holds each child's request until three are in flight, then replies in reverse."""

    most_at_once = 0

    def __init__(self, script):
        super().__init__(script)
        self._waiting = []

    async def complete(self, request):
        if (request.subject, request.purpose) == ("triple", "cell"):
            self._waiting.append(turn := asyncio.Event())
            self.most_at_once = max(self.most_at_once, len(self._waiting))
            if len(self._waiting) < 3:
                await turn.wait()
            self._waiting.pop()
            if self._waiting:
                self._waiting[-1].set()
        return await super().complete(request)


def test_requests_overlap_and_results_keep_their_order():
    model = LastFirst(replies("answer(parallel(triple, [1, 2, 3]))", triple="answer(get_args() * 3)"))
    played = solve(model=model)
    assert (played.answer, model.most_at_once) == ([3, 6, 9], 3)
    assert [reply.purpose for reply in played.of(events.Replied)].count("description") == 1


def test_concurrency_caps_the_requests_in_flight():
    class Counting(Costly):
        in_flight = most = 0

        async def complete(self, request):
            self.in_flight += 1
            self.most = max(self.most, self.in_flight)
            await asyncio.sleep(0.05)
            self.in_flight -= 1
            return await super().complete(request)

    model = Counting(replies("answer(len(parallel(echo, range(8))))", echo="answer()"))
    assert solve(model=model, concurrency=2).answer == 8
    assert model.most <= 2


def test_a_reply_limit_above_the_context_is_named():
    assert "--max-reply-tokens" in play("answer(1)", max_reply_tokens=9_000).result.error
