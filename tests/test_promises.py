"""What a release may not break: the public names, and files of each format. Never record the fixtures again."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import repl_plan
from repl_plan.journal.reader import read_header
from repl_plan.journal.runs import find_run, list_runs
from tests.replay.support import script
from tests.support import ROOT, cli, play


@pytest.fixture
def version_1(home):
    return shutil.copytree(ROOT / "tests/fixtures/home-1", home)


def test_a_plain_import_gives_every_public_name():
    code = "import repl_plan; repl_plan.events.Notice, repl_plan.chat.Model, repl_plan.ScriptModel, repl_plan.solve"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_journals_of_format_1_open_and_replay(version_1):
    runs = {each["task"]: each["run"] for each in json.loads(cli("runs", "--json").stdout)}
    assert len(runs) == 2
    assert "answer(len(get_args().split()))" in cli("show", runs["Count the words."]).stdout
    assert cli("replay", runs["Count the words."]).stdout == "[1, 2, 3, 4]\n"
    assert json.loads(cli("replay", runs["Write twice (Double it.)."], "--json").stdout)["success"] is True


def test_a_run_of_format_1_takes_a_follow_up(version_1):
    run = next(each.run for each in list_runs() if each.task == "Count the words.")
    with repl_plan.Session(after=run, model=script("answer(size(notes))", size="answer(10)")) as session:
        assert session.solve("And in all?").answer == 10


@pytest.mark.parametrize("fixture", ["stopped-1", "home-2"])
def test_stopped_runs_of_each_format_resume(home, fixture):
    shutil.copytree(ROOT / "tests/fixtures" / fixture, home)
    runs = {each.task: each.run for each in list_runs()}
    assert repl_plan.resume(runs["Find the total."], model=script("answer(total)")).answer == 6
    assert cli("replay", runs["Find the total."]).stdout == "6\n"
    resumed = repl_plan.resume(runs["Log the sizes."], model=script("answer([sizes, shout('a'), shout('bb')])"))
    assert (resumed.answer, resumed.model_calls) == ([[1, 2, 3], "A", "BB"], 1)
    assert not Path("log").exists()
    assert read_header(find_run(runs["Log the sizes."])).version == repl_plan.events.FORMAT_VERSION


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="a checkpoint loads only in the Python that saved it")
def test_a_session_of_format_2_goes_on_from_its_checkpoint(home):
    shutil.copytree(ROOT / "tests/fixtures/home-2", home)
    run = next(each.run for each in list_runs() if each.task == "Add one.")
    with repl_plan.Session(after=run, model=script("answer([rows, more])")) as session:
        result = session.solve("Again.")
    assert (result.answer, result.warnings, Path("note").exists()) == ([[1, 2, 3], 3], [], False)


def test_a_pool_of_format_1_opens_whole(version_1):
    listed = json.loads(cli("pool", "list", "--domain", "notes", "--json").stdout)
    assert [each["task"] for each in listed["demonstrations"]] == ["Count the words."]
    assert {skill["name"]: skill["state"] for skill in listed["skills"]} == {"size": "learned", "twice": "verified"}
    played = play("answer(twice(size('a b c')))", task="Count words.", domain="notes", pool=version_1 / "pool.sqlite")
    assert (played.answer, played.result.skill_calls) == (6, 2)
    assert "map(size, notes.splitlines())" in played.prompts()[0]
