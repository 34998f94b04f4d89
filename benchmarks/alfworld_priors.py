"""Where the training games keep each kind of object: `python benchmarks/alfworld_priors.py DATA`.

It prints the table of the `likely_places` skill in pool/alfworld/skills.yaml. It reads `valid_train` only.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from repl_plan.envs.alfworld import find_games

ANYTHING = "*"


def main(data: str) -> None:
    actions_to_search: dict[str, Counter[str]] = defaultdict(Counter)
    finds: dict[str, Counter[str]] = defaultdict(Counter)
    for game in find_games(Path(data), "valid_train"):
        problem = json.loads(game.read_bytes())["pddl_problem"].partition("(:goal")[0]
        kinds = {
            name: kind.lower() for name, kind in re.findall(r"\((?:object|receptacle)Type (\S+) (\w+)Type\)", problem)
        }
        has_door = set(re.findall(r"\(openable (\S+)\)", problem))
        cost: Counter[str] = Counter()
        for place in re.findall(r"\(receptacleType (\S+)", problem):
            cost[kinds[place]] += 2 if place in has_door else 1
        holds = {(kinds[thing], place) for thing, place in re.findall(r"\(inReceptacle (\S+) (\S+)\)", problem)}
        for thing in {thing for thing, _ in holds}:
            actions_to_search[thing] += cost
            actions_to_search[ANYTHING] += cost
        for thing, place in holds:
            finds[thing][kinds[place]] += 1
            finds[ANYTHING][kinds[place]] += 1
    for thing, found in sorted(finds.items()):
        # Finds per action spent; the constant keeps one lucky find in a rare place from leading.
        ranked = sorted(found, key=lambda place: (-found[place] / (actions_to_search[thing][place] + 5), place))
        print(f"{thing}: {' '.join(ranked)}")


if __name__ == "__main__":
    main(sys.argv[1])
