"""`repl-plan refine`, with scripted replies."""

import json
from pathlib import Path

import pytest

from repl_plan import events
from repl_plan.envs.minigrid import ACTIONS
from repl_plan.journal.reader import JournalReader
from repl_plan.methods.refine.worlds import World
from repl_plan.settings import EnvSpec
from tests.support import ROOT, cell, cli, script_file

EASY = ["grasp:random", "--env-option", "step_cost=0", "--env-option", "carry_limit=100"]
FEW = ["--train", 6, "--held-out", 8, "--policy-timeout", 0.5]


def policy(body):
    return cell(f"def solve(grid, start, *rules):\n    {body}\nprint(solve([], (0, 0)))")


def tour(*ways):
    back = {"UP": "DOWN", "DOWN": "UP", "LEFT": "RIGHT", "RIGHT": "LEFT"}
    return policy(f"return {[action for way in ways for action in (way, 'TAKE', back[way], 'DROP')]}")


def refine(*flags, **replies):
    Path("script.json").write_text(json.dumps({"pseudocode": "Go round.", **replies}))
    done = cli("refine", *EASY, *FEW, "--model", "script:script.json", "--json", *flags)
    return json.loads(done.stdout)


def prompts(home, result, role):
    history = JournalReader(home / "runs" / result["run"]).read()
    return [each.prompt[-1].content for each in history if isinstance(each, events.Replied) and each.subject == role]


def test_the_best_survives_and_eval_then_needs_no_model(home):
    rewrites = [tour("UP", "DOWN", "LEFT", "RIGHT"), policy("while True: pass"), tour("UP"), "never asked for"]
    result = refine("-o", "best.py", policy=policy("row = 99\n    return grid[row]"), improve=rewrites)
    answer = result["answer"]
    assert [point["errors"] for point in answer["curve"]] == [8, 0, 8, 0]
    assert (answer["best"], result["success"], result["model_calls"]) == ("round 1", True, 5)
    assert "'RIGHT'" in Path("best.py").read_text() and "print" not in Path("best.py").read_text()

    first, second, third = prompts(home, result, "improve")
    assert all(text in first for text in ("line 3: return grid[row]", "IndexError", "row = 99"))
    assert second.count("Actions: UP") == 3
    assert "TimeoutError" in third and "while True" not in third
    world = World(EnvSpec("grasp:random", options={"step_cost": 0, "carry_limit": 100}))
    assert not any(world.shown(seed) in first + second + third for seed in range(8))

    scored = json.loads(cli("eval", *EASY, "--limit", 2, "--max-calls", 0, "--json").stdout)
    actions = [
        action
        for way in ("UP", "DOWN", "LEFT", "RIGHT")
        for action in eval(tour(way).split("return ")[1].split("\n")[0])
    ]
    assert scored["mean_reward"] == sum(world.play(seed, actions)["score"] for seed in range(2)) / 2 > 0
    other = cli("solve", "--env", "grasp:spiral", "--model", "script:script.json", "--max-calls", 0, "--json")
    assert json.loads(other.stdout)["status"] == "limit"


def test_a_curriculum_stops_and_resumes_and_replays(home):
    replies = {"policy": tour("UP"), "extend": tour("UP", "DOWN", "LEFT", "RIGHT")}
    stopped = refine("--strategy", "curriculum", "--rounds", 0, "--max-calls", 3, "-o", "best.py", **replies)
    assert stopped["status"] == "limit"
    resumed = json.loads(cli("resume", stopped["run"], "--json").stdout)
    assert (resumed["model_calls"], resumed["answer"]["best"], len(resumed["answer"]["curve"])) == (3, "stage 1", 5)
    assert "LEFT" in Path("best.py").read_text()
    assert "UPLEFT" not in prompts(home, resumed, "policy")[0]
    assert "obstacle does nothing" in prompts(home, resumed, "extend")[-1]
    replayed = json.loads(cli("replay", stopped["run"], "--json").stdout)
    assert (replayed["answer"], replayed["success"]) == (resumed["answer"], True)


def test_a_policy_that_kills_its_kernel_is_not_kept(home):
    result = refine(
        "--strategy", "pseudocode", "--rounds", 0, "-o", "best.py", policy=policy("__import__('os')._exit(1)")
    )
    assert (result["status"], result["success"], result["answer"]["pooled"]) == ("finished", False, False)
    assert "breadth-first" in prompts(home, result, "pseudocode")[0]
    assert not Path("best.py").exists()


def test_the_written_policy_loads_on_its_own():
    typed = tour("UP", "DOWN", "LEFT", "RIGHT").replace("solve(grid,", "solve(grid: List[List[str]],")
    refine("--rounds", 0, "-o", "best.py", policy=typed)
    exec(Path("best.py").read_text(), written := {})
    assert written["solve"]([], (0, 0))[:2] == ["UP", "TAKE"]


def test_a_users_own_policy():
    done = cli(
        "refine", *EASY, *FEW, "--start", ROOT / "demos/grasp_policy.py", "--rounds", 0, "--model", script_file([])
    )
    assert all(text in done.stdout for text in ("start (best in training)", "Cost: 0 tokens", "`eval` now plays it"))


def test_minigrid_as_a_policy_sees_it():
    world = World(EnvSpec("minigrid:MiniGrid-DoorKey-5x5-v0"))
    assert all(f"'{word}'" in world.shown(0) for word in ("wall", "door", "key", "goal", "agent"))
    assert world.play(0, ["jump", "drop"])["trace"].startswith(
        f"jump (Use one of: {', '.join(ACTIONS)}), drop (no effect)"
    )
    assert not {world.observe(seed) for seed in world.training_seeds(5, range(5))} & set(map(world.observe, range(5)))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["webshop"], "grasp or minigrid"),
        (["minigrid:MiniGrid-Empty-5x5-v0"], "too few layouts"),
        (["grasp", "--start", "broken.py"], "broken.py, line 2"),
        (["grasp", "-o", "no/such.py"], "cannot write"),
    ],
)
def test_a_wrong_request_is_refused(flags, cause):
    Path("broken.py").write_text("def solve():\n  return (")
    done = cli("refine", *flags, *FEW)
    assert done.returncode == 2 and cause in done.stderr
