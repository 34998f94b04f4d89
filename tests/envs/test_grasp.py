import json

import pytest

from repl_plan import UsageError
from repl_plan.envs.grasp.env import Grasp
from repl_plan.envs.grasp.game import Game, Rules
from repl_plan.envs.grasp.grids import LAYOUTS, published
from tests.support import solve, unpacked


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return unpacked("grasp", tmp_path_factory)


def test_every_oracle_row(data):
    rows = [json.loads(line) for line in (data / "oracle.jsonl").read_text().splitlines()]
    assert len(rows) == 400
    for row in rows:
        grid = published(data / "grids" / row["file"])[row["index"]]
        game = Game(grid, Rules(row["movement"], row["carry_limit"], row["step_cost"]))
        for action in row["actions"][:20]:
            game.play(action)
        assert (game.score, list(game.position), game.carried) == (
            pytest.approx(row["score"]),
            row["end"],
            row["carried"],
        )


def test_the_seeds_cover_each_published_instance_once(data):
    env = Grasp(data=str(data))
    assert len({env.reset(seed=seed)[0] for seed in range(env.episodes)}) == env.episodes == 16_000


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_seed_generates_a_grid(layout):
    first, again, other = (Grasp(layout, obstacles=True).reset(seed=seed)[0] for seed in (1, 1, 2))
    assert first == again != other
    assert {"1", "#", "."} == set(first.partition("grid:")[2].split())


def test_invalid_actions_are_explained_and_charged():
    env = Grasp(moves=4, step_cost=0.3)
    env.reset(seed=0)
    steps = [env.step("UPLEFT") for _ in range(20)]
    assert steps[0][0].startswith("Invalid action 'UPLEFT': use UP")
    assert sum(reward for _, reward, *_ in steps) == pytest.approx(-6)
    assert [ended for _, _, ended, *_ in steps] == [False] * 19 + [True]


def test_the_baselines_need_no_model_and_search_is_best():
    options = {"layout": "random", "moves": 8, "carry_limit": 100, "step_cost": 0}
    results = [
        solve(None, env="grasp", env_options=options, seed=0, domain=f"grasp.{policy}", max_calls=0).result
        for policy in ("random", "greedy", "search")
    ]
    assert [result.status for result in results] == ["finished"] * 3
    assert results[0].reward < results[1].reward < results[2].reward


@pytest.mark.parametrize(("options", "cause"), [({"moves": 6}, "4, 8"), ({"data": "."}, "leave it out")])
def test_a_bad_setting_is_refused(options, cause):
    with pytest.raises(UsageError, match=cause):
        Grasp(**options)
