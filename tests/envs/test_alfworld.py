"""ALFWorld on the real engine, with the starter skills and scripted plans."""

import re
from importlib.util import find_spec

import pytest

from repl_plan import UsageError, events
from repl_plan.envs.alfworld import Alfworld, find_games
from tests.support import play, unpacked

PLANS = {
    "pick_heat_then_place_in_recep": "put(heat(find_and_take({item!r}, get_obs())), {place!r})",
    "look_at_obj_in_light": "room = get_obs()\nfind_and_take({item!r}, room)\nturn_on({place!r}, room)",
    "pick_two_obj_and_place": (
        "room = get_obs()\nfirst = find_and_take({item!r}, room)\nput(first, {place!r})\n"
        "put(find_and_take({item!r}, room, first), {place!r})"
    ),
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    if not find_spec("textworld"):
        pytest.skip("textworld is not installed")
    return next(unpacked("alfworld", tmp_path_factory, "/valid_train/").rglob("valid_train")).parent


@pytest.mark.parametrize("kind", PLANS)
def test_the_skills_win_and_nothing_hidden_reaches_the_model(data, kind):
    tasks = [game.parent.parent.name for game in find_games(data, "valid_train")]
    seed = next(seed for seed, task in enumerate(tasks) if task.startswith(kind))
    _, item, _, place, _ = tasks[seed].lower().split("-")
    plan = PLANS[kind].format(item=item, place=place)
    played = play("print(get_obs(), dir())", plan, task=None, env="alfworld:valid_train", data=data, seed=seed)
    assert (played.result.success, played.result.model_calls) == (True, 2)
    assert played.result.skill_calls >= 3
    assert played.of(events.RunStarted)[0].kind == kind
    for prompt in played.prompts():
        assert not re.search(f"{kind}|_bar_|tw-pddl|valid_train|admissible|walkthrough", prompt)
    assert not re.search(rf"{item} \d", played.cells()[0].output)


def test_the_split_and_its_actions(data):
    env = Alfworld("valid_train", data=data)
    _, info = env.reset(seed=0)
    assert (env.episodes, info["max_actions"]) == (200, 50)
    assert [env.step(action) for action in ("", "fly")] == [("Nothing happens.", 0, False, False, {})] * 2
    env.close()


def test_missing_games_say_how_to_get_them(tmp_path):
    with pytest.raises(UsageError, match="alfworld-download"):
        Alfworld("valid_train", data=tmp_path)
