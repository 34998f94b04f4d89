"""The rules."""

from collections import Counter
from dataclasses import dataclass

SIZE = 11
MAX_ACTIONS = 20
NO_CARRY_LIMIT = 100

STRAIGHT = {"UP": (-1, 0), "DOWN": (1, 0), "LEFT": (0, -1), "RIGHT": (0, 1)}
DIAGONAL = {"UPLEFT": (-1, -1), "UPRIGHT": (-1, 1), "DOWNLEFT": (1, -1), "DOWNRIGHT": (1, 1)}

Cell = tuple[int, int]
"""A row and a column."""
CELLS = [(row, column) for row in range(SIZE) for column in range(SIZE)]


@dataclass(frozen=True)
class Grid:
    start: Cell
    energy: frozenset[Cell]
    obstacles: frozenset[Cell]


@dataclass(frozen=True)
class Rules:
    moves: int
    carry_limit: int
    step_cost: float


class Game:
    """One play of a grid under some rules."""

    def __init__(self, grid: Grid, rules: Rules) -> None:
        self.grid = grid
        self.rules = rules
        self.energy = Counter(grid.energy)
        self.position = grid.start
        self.carried = 0
        self.actions = 0
        self._moves = STRAIGHT | DIAGONAL if rules.moves == 8 else STRAIGHT

    @property
    def score(self) -> float:
        """Every action is charged, as the task's text says. The authors' own scorer charges a flat sum."""
        return round(self.energy[self.grid.start] - self.rules.step_cost * self.actions, 9)

    def play(self, action: str) -> str | None:
        """Returns why the action did nothing, if so. It uses a step either way."""
        self.actions += 1
        word = action.upper()
        if word == "TAKE":
            return self._take()
        if word == "DROP":
            self.energy[self.position] += self.carried
            self.carried = 0
            return None
        if word not in self._moves:
            return f"use {', '.join(self._moves)}, TAKE or DROP"
        down, right = self._moves[word]
        target = self.position[0] + down, self.position[1] + right
        if target in self.grid.obstacles or not (0 <= target[0] < SIZE and 0 <= target[1] < SIZE):
            return "the way is blocked"
        self.position = target
        return None

    def _take(self) -> str | None:
        if not self.energy[self.position]:
            return "there is no energy here"
        if self.carried >= self.rules.carry_limit:
            return "you can carry no more"
        self.energy[self.position] -= 1
        self.carried += 1
        return None
