"""Grids: the published ones, or new ones in their likeness."""

import math
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from repl_plan._util.json_lines import read_json_lines
from repl_plan.envs.grasp.game import CELLS, SIZE, Cell, Grid
from repl_plan.errors import UsageError

LAYOUTS = ("random", "upDown", "leftRight", "cluster", "spiral")
GRIDS_PER_FILE = 100

_OBSTACLE_CHANCE = 0.1
_INNER = range(3, 8)


class Family(NamedTuple):
    """What the grids of one published file share."""

    start: str
    layout: str
    obstacles: bool

    @property
    def filename(self) -> str:
        return f"{self.start}_{self.layout}_{'block' if self.obstacles else 'free'}.jsonl"


@cache
def published(file: Path) -> list[Grid]:
    grids = []
    for place, row in read_json_lines(file):
        try:
            grids.append(_parse(row["grid"]))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UsageError(f"{place}: not a GRASP grid") from None
    if len(grids) != GRIDS_PER_FILE:
        raise UsageError(f"{file} holds {len(grids)} grids, and a published file holds {GRIDS_PER_FILE}")
    return grids


def _parse(table: str) -> Grid:
    rows = [line.split("|")[1:-1] for line in table.splitlines() if "|" in line]

    def marked(letter: str) -> frozenset[Cell]:
        return frozenset((row, column) for row, column in CELLS if rows[row][column].strip() == letter)

    [start] = marked("A")
    return Grid(start, marked("E"), marked("O"))


def generated(family: Family, random: Random) -> Grid:
    energy = _energy(family.layout, random)
    obstacles = {cell for cell in CELLS if family.obstacles and random.random() < _OBSTACLE_CHANCE}
    is_inner = family.start == "inner"
    start = random.choice([(row, column) for row, column in CELLS if (row in _INNER and column in _INNER) == is_inner])
    return Grid(start, frozenset(energy - obstacles - {start}), frozenset(obstacles - {start}))


def _energy(layout: str, random: Random) -> set[Cell]:
    match layout:
        case "random":
            chance = random.uniform(0.3, 0.7)
            return {cell for cell in CELLS if random.random() < chance}
        case "upDown" | "leftRight":
            halves = random.sample([sparse := random.uniform(0.3, 0.4), 1 - sparse], 2)
            axis = 0 if layout == "upDown" else 1
            return {cell for cell in CELLS if random.random() < halves[cell[axis] > SIZE // 2]}
        case "cluster":
            centres = random.choices(CELLS, k=random.randint(3, 5))
            return {cell for cell in CELLS if any(math.dist(cell, centre) < 2 for centre in centres)}
    turn = random.uniform(0, math.tau)
    points = (_on_spiral(step / 4 + random.uniform(-0.2, 0.2), turn) for step in range(62))
    return set(points).intersection(CELLS)


def _on_spiral(angle: float, turn: float) -> Cell:
    radius = angle * 0.38
    return round(SIZE // 2 + radius * math.sin(angle + turn)), round(SIZE // 2 + radius * math.cos(angle + turn))
