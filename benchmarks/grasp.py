"""GRASP's three baselines on the published grids: `python benchmarks/grasp.py DATA`.

It runs the starter skills' code in this process, since `eval` would spend nearly all its time starting kernels.
"""

import random
import sys
from functools import partial
from statistics import fmean, stdev
from typing import Any

from repl_plan.envs.grasp.env import Grasp
from repl_plan.pool.starter import starter_recordings

INSTANCES = 1_600


class Answer(Exception):
    pass


class Episode:
    def __init__(self, env: Grasp, seed: int, policy: str) -> None:
        self.observation, _ = env.reset(seed=seed)
        self.score = self.takes_and_drops = 0.0
        self._env = env
        skills = [skill for domain in ("grasp", f"grasp.{policy}") for skill in starter_recordings(domain)[-1].skills]
        self._skills = {skill.name: partial(self._run, skill.code) for skill in skills}
        random.seed(seed)
        cost = self._skills["read_state"]()["step_cost"]
        self._skills["main"]()
        self.score_charging_moves = self.score + cost * self.takes_and_drops

    def _run(self, code: str, argument: object = None) -> Any:
        def answer(value: object = None) -> None:
            raise Answer(value)

        primitives = {"get_args": lambda: argument, "get_obs": lambda: self.observation, "act": self._act}
        try:
            exec(code, {**self._skills, **primitives, "answer": answer})
        except Answer as given:
            return given.args[0]
        raise AssertionError("the skill gave no answer")

    def _act(self, action: str) -> None:
        self.observation, reward, *_ = self._env.step(action)
        self.score += float(reward)
        self.takes_and_drops += action in ("TAKE", "DROP")


def main(data: str) -> None:
    env = Grasp(data=data)
    for policy in ("random", "greedy", "search"):
        episodes = [Episode(env, seed, policy) for seed in range(INSTANCES)]
        scores = [episode.score for episode in episodes]
        print(
            f"{policy}: {fmean(scores):.2f} ± {1.96 * stdev(scores) / len(scores) ** 0.5:.2f} charging every action, "
            f"{fmean(episode.score_charging_moves for episode in episodes):.2f} charging moves only"
        )


if __name__ == "__main__":
    main(sys.argv[1])
