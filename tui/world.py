"""An environment's observation as a picture, where we know how to draw one."""

import re

from rich.text import Text

from .look import MUTED, plain

_MINIGRID = re.compile(
    r"(?P<remark>.*?)position: \((?P<x>\d+), (?P<y>\d+)\)\nfacing: (?P<facing>east|south|west|north)\n"
    r"carrying: (?P<carrying>\S+)\ngrid:\n(?P<grid>.+)",
    re.DOTALL,
)
_ARROWS = {"east": "▶", "south": "▼", "west": "◀", "north": "▲"}
_COLOURS = {"red": "red", "green": "green", "blue": "blue", "purple": "magenta", "yellow": "yellow", "grey": MUTED}
_GROUND = {"#": ("  ", f"on {MUTED}"), "goal": ("  ", "on green"), "lava": ("~~", "black on red")}
_THINGS = {"key": "o╖", "ball": "● ", "box": "▣ ", "door-open": "╎╎"}
_SHUT_DOORS = {"door-closed": " ·", "door-locked": " x"}


def picture(observation: str) -> Text:
    if not (seen := _MINIGRID.fullmatch(observation)):
        return plain(observation.strip())
    agent = int(seen["x"]), int(seen["y"])
    drawn = Text()
    for y, row in enumerate(seen["grid"].splitlines()):
        for x, name in enumerate(row.split()):
            drawn.append(*((f"{_ARROWS[seen['facing']]} ", "bold red") if (x, y) == agent else _tile(name)))
        drawn.append("\n")
    drawn.append(plain(f"carrying {seen['carrying']}", MUTED))
    if remark := seen["remark"].strip():
        drawn.append(plain(f"\n{remark}", "yellow"))
    return drawn


def _tile(name: str) -> tuple[str, str]:
    colour, _, kind = name.partition("-")
    if kind in _SHUT_DOORS:
        return _SHUT_DOORS[kind], f"black on {_COLOURS.get(colour, MUTED)}"
    if kind:
        return _THINGS.get(kind, "? "), f"bold {_COLOURS.get(colour, MUTED)}"
    return _GROUND.get(name, ("· ", MUTED))
