"""The worlds that a policy can play: their rules in words, their instances, and a game's short trace."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import yaml

from repl_plan._util.text import clip
from repl_plan.errors import UsageError
from repl_plan.plugins.environments import make_env
from repl_plan.runtime.episode import is_won
from repl_plan.settings import EnvSpec

_TRIES_PER_INSTANCE = 20


@dataclass(frozen=True)
class WorldText:
    """What the model is told about an environment."""

    rules: str
    stages: list[str]
    """The rules that a curriculum adds one by one."""
    routine: str
    """Pseudocode of a greedy policy."""
    reader: str
    """Code that defines `arguments(observation)`."""


class World:
    """A grid environment that plays a whole list of actions at once."""

    def __init__(self, spec: EnvSpec) -> None:
        kind, _, level = spec.name.partition(":")
        known = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
        if kind not in known or level.startswith("BabyAI"):
            raise UsageError("a policy sees only the grid, so refine takes grasp or minigrid:MiniGrid-ID")
        self._env = make_env(spec)
        _, info = self._env.reset(seed=0)
        self.text = WorldText(**known[kind] | {"rules": known[kind]["rules"].format(mission=info["task"]).strip()})

    def observe(self, seed: int) -> str:
        return self._env.reset(seed=seed)[0]

    def play(self, seed: int, actions: list[str]) -> dict[str, Any]:
        observation, score, won = self.observe(seed), 0.0, False
        steps = []
        for action in actions:
            before = observation.rpartition("position")[2]
            observation, reward, terminated, truncated, info = self._env.step(action)
            score += float(reward)
            won = is_won(float(reward), terminated, info)
            complaint, _, state = observation.rpartition("position")
            remark = complaint.partition(f"{action!r}")[2].strip(":. \n") or "no effect"
            steps.append(f"{action} ({remark})" if complaint or state == before else action)
            if terminated or truncated:
                break
        facts = [line for line in observation.splitlines() if line.startswith(("position", "facing", "carrying"))]
        trace = f"{clip(', '.join(steps), 400) or 'none'}\nAt the end: {', '.join(facts)}"
        return {"score": round(score, 9), "won": won, "trace": trace}

    def training_seeds(self, count: int, held_out: range) -> list[int]:
        """Another seed may give the same grid, so the grids are compared."""
        hidden = set(map(self._grid, held_out))
        later = range(held_out.stop, held_out.stop + count * _TRIES_PER_INSTANCE)
        seeds = list(islice((seed for seed in later if self._grid(seed) not in hidden), count))
        if len(seeds) < count:
            raise UsageError("this level has too few layouts for that many --train and --held-out instances")
        return seeds

    def shown(self, seed: int) -> str:
        """The arguments of `solve`, as code."""
        namespace: dict[str, Any] = {}
        exec(self.text.reader, namespace)  # Our own code, from the file beside this one.
        values = namespace["arguments"](self.observe(seed))
        rows = "".join(f"\n{row!r},".replace(" ", "") for row in values.pop("grid"))
        return "\n".join([f"grid = [{rows}\n]", *(f"{name} = {value!r}" for name, value in values.items())])

    def _grid(self, seed: int) -> str:
        return self.observe(seed).partition("grid:")[2]
