"""ALFWorld's household games, on the TextWorld engine. A seed picks the game."""

import hashlib
import json
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from repl_plan._util.folders import absolute
from repl_plan._util.importing import import_extra
from repl_plan.envs.base import Start, Step, TextEnvironment
from repl_plan.errors import UsageError

MAX_ACTIONS = 50

INSTRUCTIONS = (
    "Actions: go to R, open R, examine R, take O from R, put O in/on R, use O, and clean, heat or cool O with R. "
    'Names have numbers, as in "apple 1". You can hold one object.'
)

_ENGINE_LOCK = threading.Lock()


class Alfworld(TextEnvironment):
    def __init__(self, split: str = "valid_seen", *, data: str | None = None) -> None:
        root = absolute(data or os.environ.get("ALFWORLD_DATA") or "~/.cache/alfworld")
        self._games = find_games(root, split)
        self.episodes = len(self._games)
        self._engine = _idle_or_new_engine()
        self._says_move = False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        game = self._games[(seed or 0) % len(self._games)]
        with _engine_locked():
            self._engine.load(str(game))
            _demangle(self._engine._entity_infos)
            state = self._engine.reset()
        self._says_move = "move {o} to {r}" in state["command_templates"]
        # Only the text goes on: the state also knows where everything is.
        scene, _, goal = state.feedback.rpartition("Your task is to:")
        return scene.rpartition("=-")[2].strip(), {
            "task": goal.strip(),
            "instructions": INSTRUCTIONS,
            "max_actions": MAX_ACTIONS,
            "show_observation": False,  # A list of furniture: work for code, and many tokens.
            "kind": game.parent.parent.name.partition("-")[0],
        }

    def step(self, action: str) -> Step:
        if self._says_move and action.startswith("put "):  # Newer games; this keeps one pool right for both.
            action = "move " + action.removeprefix("put ").replace(" in/on ", " to ")
        with _engine_locked():
            state, _, done = self._engine.step(action)
        return state.feedback.strip(), float(state["won"]), done, False, {}

    def close(self) -> None:
        if self._engine is not None:
            _idle_engines.append(self._engine)
            self._engine = None


@cache
def find_games(root: Path, split: str) -> list[Path]:
    """The split's playable games in a fixed, shuffled order, so that any first few are a fair sample."""
    folder = next((path for path in (root / "json_2.1.1" / split, root / split) if path.is_dir()), root / split)
    games = [game for game in folder.glob("*/*/game.tw-pddl") if _is_playable(game)]
    if not games:
        raise UsageError(
            f"no ALFWorld games in {root}/json_2.1.1/{split}: run `pip install alfworld && alfworld-download`, "
            "or give their folder with --data"
        )
    return sorted(games, key=lambda game: hashlib.sha256(game.relative_to(folder).as_posix().encode()).digest())


def _is_playable(game: Path) -> bool:
    task = game.parent.parent.name
    try:
        return "movable" not in task and "Sliced" not in task and bool(json.loads(game.read_bytes()).get("solvable"))
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot read the game {game}: {error}") from None


# Each engine maps a 34 MB copy of the planner that is never freed, so engines are used again.
_idle_engines: list[Any] = []


def _idle_or_new_engine() -> Any:
    with _engine_locked():
        if _idle_engines:
            return _idle_engines.pop()
        textworld = import_extra("textworld", extra="alfworld")
        return import_extra("textworld.envs.pddl", extra="alfworld").PddlEnv(textworld.EnvInfos(won=True))


@contextmanager
def _engine_locked() -> Iterator[None]:
    """The engine is not thread safe, and it overwrites `sys.argv`."""
    with _ENGINE_LOCK:
        arguments = sys.argv[:]
        try:
            yield
        finally:
            sys.argv = arguments


def _demangle(entities: dict[str, Any]) -> None:
    """Turn ids such as `cabinet_bar__minus_00_dot_48...` into `cabinet 2`, numbered as ALFWorld does."""
    groups = defaultdict(list)
    for key, entity in sorted(entities.items()):
        if "_bar_" in key:
            groups[key.partition("_bar_")[0] + ("basin" if "basin" in key else "")].append(entity)
    for kind, members in groups.items():
        for number, entity in enumerate(reversed(members), start=1):
            entity.name = f"{kind} {number}"
