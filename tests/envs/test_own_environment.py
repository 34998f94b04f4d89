"""`--env FILE.py:Class`, and acting in it."""

import json
from pathlib import Path

import pytest

from repl_plan import UsageError, events
from tests.support import cli, play, script_file

COUNTING = """
import gymnasium

class Counting(gymnasium.Env):
    def __init__(self, goal=4):
        self.goal = goal

    def reset(self, *, seed=None, options=None):
        self.count = 0
        return f"Count to {self.goal}.", {}

    def step(self, action):
        self.count += 1
        right = int(action) == self.count
        won = right and self.count == self.goal
        return f"heard {action}", float(won), won or not right, False, {}
"""
ENV = "counting.py:Counting"


@pytest.fixture(autouse=True)
def counting():
    Path("counting.py").write_text(COUNTING)


def test_coroutines_take_turns():
    main = "for i in range(2):\n    act(i * 2 + 1)\n    count_even()"
    count_even = 'for i in range(2):\n    act((i + 1) * 2)\n    answer(f"Counted {(i + 1) * 2}.")'
    played = play(main, children={"count_even": [count_even]}, task=None, env=ENV)
    assert [acted.action.action for acted in played.of(events.Acted)] == ["1", "2", "3", "4"]
    assert (played.result.status, played.result.success, played.result.model_calls) == ("finished", True, 3)
    assert "Count to 4." in played.prompts()[0]


def test_act_returns_the_observation_and_shows_it_once():
    played = play("start = get_obs()\nact(1)", "answer([start, act(2), get_obs()])", env=ENV)
    assert played.answer == ["Count to 4.", "heard 2", "heard 2"]
    assert played.cells()[0].output == "heard 1\n"


def test_the_action_limit_cannot_be_caught():
    result = play("for n in (1, 2, 3):\n    try: act(n)\n    except: pass", env=ENV, max_actions=2).result
    assert (result.status, result.actions) == ("limit", 2)
    assert "--max-actions" in result.error


def test_an_environment_that_raises_fails_the_run():
    result = play("act('one')", env=ENV).result
    assert result.status == "failed"
    assert "ValueError" in result.error


def test_a_lost_episode_exits_1():
    done = cli("solve", "--env", ENV, "--env-option", "goal=9", "--model", script_file("act(2)"), "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"], result["success"]) == (1, "finished", False)
    assert "Count to 9." in done.stderr


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"env": "chess"}, "chess"),
        ({"env": "missing.py:Counting"}, "missing.py"),
        ({"env": "counting.py:Missing"}, "Missing"),
        ({"env": ENV, "env_options": {"colour": 1}}, "colour"),
    ],
)
def test_a_wrong_environment_is_reported(options, named):
    with pytest.raises(UsageError, match=named):
        play(**options)
