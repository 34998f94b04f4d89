"""Any Gymnasium environment, with JSON for its observations and actions."""

import json
from typing import Any

import gymnasium
import numpy
from gymnasium import spaces

from repl_plan._util.text import one_line
from repl_plan.envs.base import Start, Step, TextEnvironment
from repl_plan.errors import UsageError

MAX_ACTIONS = 10_000


class Gym(TextEnvironment):
    def __init__(self, name: str = "", **options: Any) -> None:
        if not name:
            raise UsageError("name the Gymnasium environment, as in --env gym:CartPole-v1")
        self._name = name
        self._env = gymnasium.make(name, disable_env_checker=True, **options)
        self._threshold = self._env.spec.reward_threshold if self._env.spec else None
        self._observation = ""
        self._total = 0.0

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        observation, info = self._env.reset(seed=seed)
        self._observation, self._total = _as_text(observation), 0.0
        env = self._env
        return self._observation, {
            "task": f"Play one episode of {self._name}, for as much reward as you can.",
            "instructions": (
                f"Actions are {one_line(str(env.action_space), 300)}, and observations are "
                f"{one_line(str(env.observation_space), 300)}. Both are written as JSON text."
            ),
            "max_actions": MAX_ACTIONS,
            **{key: info[key] for key in ("task", "instructions") if isinstance(info.get(key), str)},
        }

    def step(self, action: str) -> Step:
        space = self._env.action_space
        try:
            value = action if isinstance(space, spaces.Text) else _member(space, json.loads(action))
        except (ValueError, TypeError, LookupError, OverflowError):
            value = None
        if value is None or not space.contains(value):
            complaint = f"Invalid action {one_line(action)!r}: give a member of {one_line(str(space), 300)} as JSON."
            return f"{complaint}\n{self._observation}", 0, False, False, {}
        observation, reward, terminated, truncated, info = self._env.step(value)
        self._observation = _as_text(observation)
        self._total += float(reward)
        by_reward = terminated and float(reward) > 0 if self._threshold is None else self._total >= self._threshold
        verdict = info.get("success", info.get("is_success", by_reward and (terminated or truncated)))
        return self._observation, reward, terminated, truncated, {"success": verdict}

    def close(self) -> None:
        self._env.close()


def _as_text(observation: object) -> str:
    if isinstance(observation, str):
        return observation
    return json.dumps(observation, default=lambda value: value.tolist() if hasattr(value, "tolist") else repr(value))


def _member(space: gymnasium.Space[Any], value: Any) -> Any:
    match space:
        case spaces.Dict():
            return {key: _member(part, value[key]) for key, part in space.items()}
        case spaces.Tuple():
            return tuple(_member(part, item) for part, item in zip(space, value, strict=True))
        case spaces.Box() | spaces.MultiDiscrete() | spaces.MultiBinary():
            return numpy.array(value, ndmin=len(space.shape)).astype(space.dtype or float, casting="same_kind")
    return value
