"""What a release may not break: the public names, and files of format 1. Never record the fixtures again."""

import inspect
import json
import shutil
from dataclasses import fields

import pytest

import repl_plan
from tests.support import ROOT, cli, play


@pytest.fixture
def version_1(home):
    return shutil.copytree(ROOT / "tests/fixtures/home-1", home)


def test_the_public_names():
    assert {*repl_plan.__all__} == {
        "solve",
        "asolve",
        "Result",
        "as_runnable",
        "as_tool",
        "ReplPlanError",
        "UsageError",
    }
    assert [*inspect.signature(repl_plan.asolve).parameters] == [
        *("task", "model", "inputs", "env", "data", "env_options", "tools", "output_type", "check", "on_event"),
        "settings",
    ]
    assert {each.name for each in fields(repl_plan.Result)} >= {
        *("run", "status", "answer", "success", "reward", "error", "repls", "model_calls", "skill_calls", "actions"),
        *("prompt_tokens", "completion_tokens", "seconds", "tokens_estimated"),
    }


def test_journals_of_format_1_open_and_replay(version_1):
    runs = {each["task"]: each["run"] for each in json.loads(cli("runs", "--json").stdout)}
    assert len(runs) == 2
    assert "answer(len(get_args().split()))" in cli("show", runs["Count the words."]).stdout
    assert cli("replay", runs["Count the words."]).stdout == "[1, 2, 3, 4]\n"
    assert json.loads(cli("replay", runs["Write twice (Double it.)."], "--json").stdout)["success"] is True


def test_a_pool_of_format_1_opens_whole(version_1):
    listed = json.loads(cli("pool", "list", "--domain", "notes", "--json").stdout)
    assert [each["task"] for each in listed["demonstrations"]] == ["Count the words."]
    assert {skill["name"]: skill["state"] for skill in listed["skills"]} == {"size": "learned", "twice": "verified"}
    played = play("answer(twice(size('a b c')))", task="Count words.", domain="notes", pool=version_1 / "pool.sqlite")
    assert (played.answer, played.result.skill_calls) == (6, 2)
    assert "map(size, notes.splitlines())" in played.prompts()[0]
