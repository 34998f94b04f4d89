"""Environments that are not ours: Gymnasium's, and those of other packages."""

import json
import sys
from pathlib import Path

import pytest

from repl_plan import UsageError
from repl_plan.plugins.environments import make_env
from repl_plan.settings import EnvSpec
from tests.support import play


def test_frozen_lake_with_an_option():
    plan = "for action in (1, 1, 2, 1, 2, 2): act(action)"
    played = play(plan, task=None, env="gym:FrozenLake-v1", env_options={"is_slippery": False})
    assert (played.result.success, played.result.reward, played.record.header.domain) == (True, 1, "frozenlake-v1")


def test_arrays_are_json_and_a_wrong_action_says_so():
    env = make_env(EnvSpec("gym:Pendulum-v1"))
    first, _ = env.reset(seed=0)
    for action in ("left", "[9.0]", "[1, 1]", "null", '"1"'):
        assert env.step(action)[0].startswith("Invalid action")
    assert len(json.loads(env.step("[0.5]")[0])) == len(json.loads(first)) == 3


def test_an_entry_point(monkeypatch):
    Path("quiz.py").write_text("def make(topic, level=1):\n    return topic, level")
    (info := Path("quiz-1.dist-info")).mkdir()
    (info / "METADATA").write_text("Name: quiz\nVersion: 1")
    (info / "entry_points.txt").write_text("[repl_plan.environments]\nquiz = quiz:make")
    monkeypatch.syspath_prepend(Path.cwd())
    assert make_env(EnvSpec("quiz:birds", options={"level": 2})) == ("birds", 2)


@pytest.mark.parametrize(
    ("name", "cause"), [("gym:Nope-v0", "Nope"), ("gym", "CartPole"), ("browser:http://127.0.0.1:1", "browser extra")]
)
def test_what_is_missing_is_named(name, cause, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    with pytest.raises(UsageError, match=cause):
        make_env(EnvSpec(name))
