import json

import pytest

from repl_plan import UsageError
from repl_plan.envs.minigrid import MiniGrid
from tests.support import cli, play, script_file

EMPTY = "MiniGrid-Empty-5x5-v0"


def test_reaching_the_goal_ends_the_run():
    model = script_file(["for a in 'forward forward right forward forward left'.split(): act(a)"])
    done = cli("solve", "--env", f"minigrid:{EMPTY}", "--model", model, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["success"], result["actions"]) == (0, True, 5)
    assert 0 < result["reward"] < 1


def test_the_observation_is_the_whole_grid():
    observation, _ = MiniGrid(EMPTY).reset(seed=0)
    assert observation.splitlines() == [
        *("position: (1, 1)", "facing: east", "carrying: nothing", "grid:"),
        *("# # # # #", "# @ . . #", "# . . . #", "# . . goal #", "# # # # #"),
    ]


@pytest.mark.parametrize("level", ["MiniGrid-DoorKey-8x8-v0", "BabyAI-GoToLocal-v0"])
def test_the_seed_fixes_the_level_and_nothing_is_printed(level, capsys):
    first, again, other = (MiniGrid(level).reset(seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert capsys.readouterr().out == ""


def test_invalid_actions_are_explained_and_count():
    env = MiniGrid(EMPTY, max_steps=2)
    env.reset(seed=0)
    steps = [env.step("jump") for _ in range(2)]
    assert "forward" in steps[0][0]
    assert [truncated for *_, truncated, _ in steps] == [False, True]


@pytest.mark.parametrize("level", ["", "MiniGrid-Missing-v0", "CartPole-v1"])
def test_an_unknown_level_is_refused(level):
    with pytest.raises(UsageError, match="level"):
        MiniGrid(level)


@pytest.mark.parametrize(
    ("level", "seed", "plan"),
    [
        ("MiniGrid-UnlockPickup-v0", 4, 'pick_up("box")'),
        ("BabyAI-PickupLoc-v0", 1003, 'pick_up("the ball", side="left")'),
        ("BabyAI-PutNextLocal-v0", 1002, 'pick_up("gray key")\nput_next_to("blue box")'),
    ],
)
def test_the_skills_win_levels_that_no_demonstration_shows(level, seed, plan):
    result = play(plan, task=None, env=f"minigrid:{level}", seed=seed).result
    assert (result.success, result.model_calls) == (True, 1)
