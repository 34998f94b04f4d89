"""The game as an environment. A seed picks the grid and the agent's settings."""

from collections.abc import Sequence
from itertools import product, starmap
from random import Random
from typing import Any, TypeVar

from repl_plan._util.folders import absolute
from repl_plan._util.text import one_line
from repl_plan.envs.base import Start, Step, TextEnvironment
from repl_plan.envs.grasp.game import DIAGONAL, MAX_ACTIONS, NO_CARRY_LIMIT, SIZE, STRAIGHT, Game, Rules
from repl_plan.envs.grasp.grids import GRIDS_PER_FILE, LAYOUTS, Family, generated, published
from repl_plan.errors import UsageError

T = TypeVar("T")

TASK = "Bring as much energy as you can to the start cell, and drop it there."
INSTRUCTIONS = (
    f"Actions: {', '.join(STRAIGHT)}, TAKE (one unit) and DROP (all); with 8 moves also {', '.join(DIAGONAL)}. "
    "The score is the energy on the start cell, minus the step cost for each action. You may stop early. "
    "Positions are (row, column). In the grid, a number is energy, # is an obstacle and . is empty."
)


class Grasp(TextEnvironment):
    scoring_note = "The reward is the energy on the start cell, minus the step cost for every action."

    def __init__(
        self,
        layout: str | None = None,
        *,
        data: str | None = None,
        start: str | None = None,
        obstacles: bool | None = None,
        moves: int | None = None,
        carry_limit: int | None = None,
        step_cost: float | None = None,
    ) -> None:
        """A setting that is not given varies with the seed."""
        families = product(
            _chosen("start", start, ("inner", "outer")),
            _chosen("layout", layout, LAYOUTS),
            _chosen("obstacles", obstacles, (False, True)),
        )
        rules = product(
            _chosen("moves", moves, (4, 8)),
            _chosen("carry_limit", carry_limit, (NO_CARRY_LIMIT, 2)),
            _chosen("step_cost", step_cost, (0, 0.3)),
        )
        self._cases = list(product(starmap(Family, families), starmap(Rules, rules)))
        Random(0).shuffle(self._cases)  # So that any first few seeds are a fair sample.
        self._folder = None
        if data:
            root = absolute(data)
            self._folder = next((path for path in (root / "grids", root / "data/grids") if path.is_dir()), root)
            self.episodes = len(self._cases) * GRIDS_PER_FILE
            if missing := [family for family, _ in self._cases if not (self._folder / family.filename).is_file()]:
                raise UsageError(
                    f"no {missing[0].filename} in {self._folder}: give --data a clone of "
                    "github.com/jasontangzs0/GRASP, or leave it out to generate grids"
                )

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        lap, case = divmod(seed or 0, len(self._cases))
        family, rules = self._cases[case]
        if self._folder:
            grid = published(self._folder / family.filename)[(lap + case) % GRIDS_PER_FILE]
        else:
            grid = generated(family, Random(seed))
        self._game = Game(grid, rules)
        limit = "any" if rules.carry_limit == NO_CARRY_LIMIT else rules.carry_limit
        return self._observation(), {
            "task": TASK,
            "instructions": INSTRUCTIONS,
            "show_observation": False,  # A grid is work for code.
            "kind": f"{rules.moves} moves, carry {limit}, cost {rules.step_cost:g}",
        }

    def step(self, action: str) -> Step:
        game, before = self._game, self._game.score
        problem = game.play(action)
        complaint = f"Invalid action {one_line(action)!r}: {problem}.\n" if problem else ""
        is_over = game.actions >= MAX_ACTIONS
        return (
            complaint + self._observation(),
            round(game.score - before, 9),
            is_over,
            False,
            {"success": game.score > 0},
        )

    def _observation(self) -> str:
        game = self._game

        def symbol(row: int, column: int) -> str:
            return "#" if (row, column) in game.grid.obstacles else str(game.energy[row, column] or ".")

        return "\n".join(
            [
                f"position: {game.position}",
                f"start: {game.grid.start}",
                f"carrying: {game.carried}",
                f"carry limit: {game.rules.carry_limit}",
                f"moves: {game.rules.moves}",
                f"step cost: {game.rules.step_cost:g}",
                f"actions left: {MAX_ACTIONS - game.actions}",
                "grid:",
                *(" ".join(symbol(row, column) for column in range(SIZE)) for row in range(SIZE)),
            ]
        )


def _chosen(name: str, value: T | None, choices: Sequence[T]) -> Sequence[T]:
    if value is not None and value not in choices:
        raise UsageError(f"GRASP's {name} is one of {', '.join(map(str, choices))}, not {value!r}")
    return choices if value is None else [value]
