"""`--method react` and `--no-children`."""

from pathlib import Path

import pytest

from repl_plan import ScriptModel, UsageError, events
from tests.envs.test_own_environment import COUNTING, ENV
from tests.support import play, solve


@pytest.fixture
def counting(home):
    Path("counting.py").write_text(COUNTING)
    return {"task": None, "env": ENV, "pool": home / "pool.sqlite"}


def test_react_takes_one_action_a_reply_and_sees_the_pool_as_actions(counting):
    lesson = play("for n in range(4):\n    act(n + 1)", **counting)
    model = ScriptModel({"main": ["1", "> 2", "Action: 3\nheard 3\n4", "<think>5?</think>4"]})
    played = solve(model=model, method="react", **counting)
    assert (played.result.success, played.result.model_calls, played.result.actions) == (True, 4, 4)
    first, *_, last = played.of(events.Replied)
    assert first.demonstrations == (lesson.result.run,)
    assert last.prompt[-1].content == "heard 3"
    assert "range" not in played.prompts()[0]
    assert not any(
        played.result.run in key for key in play("answer()", **counting).of(events.Replied)[0].demonstrations
    )


def test_react_needs_an_environment():
    with pytest.raises(UsageError, match="environment"):
        play("answer()", method="react")


def test_without_children_an_undefined_function_is_an_error():
    played = solve(model=ScriptModel({"main": ["double(2)", "answer(4)"]}), children=False)
    assert (played.answer, played.result.repls) == (4, 1)
    assert "not defined" in played.cells()[0].error
    assert "child" not in played.prompts()[0]
