"""`repl-plan eval`."""

import json
import shutil
import signal
from pathlib import Path

import pytest

from tests.fake_openai import FakeOpenAI, error, in_turn
from tests.support import ROOT, cell, cli, script_file, start_cli, wait_until

DOORS = """
import gymnasium

class Doors(gymnasium.Env):
    episodes = 6

    def reset(self, *, seed=None, options=None):
        if seed == 5:
            raise OSError("no such room")
        self.seed = seed
        return str(seed), {"task": "Open the door.", "kind": "odd" if seed % 2 else "even"}

    def step(self, action):
        if self.seed == 4:
            raise OSError("the handle broke")
        return "opened", float(self.seed != 3), True, False, {}
"""
PLAN = """
import os, time
if get_obs() == "1" and os.path.exists("hold"):
    open("held", "w").close()
    time.sleep(100)
act("open")
"""


@pytest.fixture
def evaluate():
    Path("doors.py").write_text(DOORS)
    return ["eval", "doors.py:Doors", "--model", script_file([PLAN])]


def test_crashes_count_as_failed_and_the_pool_is_frozen(evaluate, home):
    done = cli(*evaluate, "--seed", 2, "--json")
    summary = json.loads(done.stdout)
    expected = {"episodes": 4, "success_rate": 0.25, "mean_reward": 0.25, "errors": 2, "model_calls": 3, "actions": 2}
    assert summary | expected == summary
    assert {kind: each["successes"] for kind, each in summary["by_type"].items()} == {"even": 1, "odd": 0}
    assert done.returncode == 0
    assert all(text in done.stderr for text in ("left", "the handle broke", "no such room"))
    assert not (home / "pool.sqlite").exists()


def test_the_report_stands_alone_and_shows_each_failure(evaluate):
    model = script_file(["print('<script>x</script>')", "act('open')"])
    cli(*evaluate, "--model", model, "--seed", 2, "--limit", 2, "--out", "doors.jsonl")
    *_, lost = map(json.loads, Path("doors.jsonl").read_text().splitlines())
    page = Path("doors.report.html").read_text()
    assert all(text in page for text in ("1 of 2", "Seed 3", f"show {lost['result']['run']}", "&lt;script&gt;x", model))
    assert page.count("<svg") == 2
    assert not any(text in page for text in ("Seed 2", "<script", "src=", "href="))


def test_episodes_that_the_model_never_reached_are_played_again(evaluate):
    command = [*evaluate, "--model", "script:late.json", "--limit", 1, "--out", "doors.jsonl", "--json"]
    for script, successes in (({}, 0), ({"main": "act('open')"}, 1)):
        Path("late.json").write_text(json.dumps(script))
        assert json.loads(cli(*command).stdout)["successes"] == successes


def test_an_episode_lost_to_an_outage_after_its_first_reply_is_played_again(evaluate):
    win, outage = cell("act('open')"), error(503, retry_after=0)
    with FakeOpenAI(in_turn(win, cell("print(1)"), outage)) as server:
        command = [*evaluate, "--model", "openai:fake", "--base-url", server.url, "--limit", 2, "--json"]
        first = cli(*command)
        server.handler, asked = in_turn(win), len(server.requests)
        second = cli(*command)
    assert [json.loads(first.stdout)[key] for key in ("successes", "errors", "model_calls")] == [1, 1, 2]
    assert "no reply in 1 of 2" in first.stderr
    assert [json.loads(second.stdout)[key] for key in ("successes", "errors")] == [2, 0]
    assert len(server.requests) == asked + 1


@pytest.mark.parametrize(("version", "played_again"), [(1, [2]), (2, [1, 2])])
def test_results_of_each_format_are_continued(evaluate, version, played_again):
    """Seed 0 was won. The model failed in seed 1 after one reply, and in seed 2 at once. Never record these again."""
    results = Path(shutil.copy(ROOT / f"tests/fixtures/results/{version}.jsonl", "doors.jsonl"))
    before = results.read_text().splitlines()
    Path("script.json").write_text(json.dumps({"main": cell("act('open')")}))
    done = cli(
        *evaluate, "--model", "script:script.json", "--pool", "/no/pool", "--limit", 3, "--out", results, "--json"
    )
    header, *rows = results.read_text().splitlines()
    assert (json.loads(header), rows[:3]) == (json.loads(before[0]) | {"version": 3}, before[1:])
    assert [json.loads(row)["seed"] for row in rows[3:]] == played_again
    assert json.loads(done.stdout)["successes"] == 1 + len(played_again)


def test_with_learn_a_won_episode_joins_the_pool(evaluate):
    assert "1/1" in cli(*evaluate, "--limit", 1, "--learn").stdout
    [learned] = json.loads(cli("pool", "list", "--domain", "doors", "--json").stdout)["demonstrations"]
    assert learned["verified"]


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_the_same_command_continues(evaluate, home, stop, code):
    command = [*evaluate, "--limit", 2, "--json"]
    Path("hold").touch()
    with start_cli(*command) as process:
        wait_until(Path("held").exists)
        process.send_signal(stop)
        assert process.wait() == code
    Path("hold").unlink()
    [results] = home.glob("evals/*.jsonl")
    before = results.read_text()
    assert before.count("\n") == 2
    summary = json.loads(cli(*command).stdout)
    assert (summary["episodes"], summary["success_rate"]) == (2, 1)
    assert results.read_text().startswith(before)


@pytest.mark.parametrize("flags", [["--limit", 0], ["--seed", 6], ["--split", "x"], ["--out", "."], ["--model", "x"]])
def test_a_wrong_request_plays_nothing(evaluate, flags):
    done = cli(*evaluate, *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.splitlines()[-1].startswith("error:")


def test_results_keep_to_the_model_that_was_the_default():
    command = ["eval", "grasp", "--domain", "grasp.greedy", "--limit", 1, "--out", "out.jsonl"]
    assert cli(*command).returncode == 0
    assert "another model" in cli(*command, env={"OPENAI_API_KEY": "unused"}).stderr
