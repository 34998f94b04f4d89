"""ALFWorld with nothing pinned: `python benchmarks/earned_skills.py FOLDER [FLAGS OF eval]`.

It plays the first 40 `valid_train` games with `--learn`, in a pool whose starter skills are all unpinned. FOLDER keeps
the pool, the journals, the results and a plot, and the same command continues after a stop.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from repl_plan.evaluate.report import calls_plot
from repl_plan.evaluate.results import Outcome
from repl_plan.pool.catalogue import open_catalogue
from repl_plan.pool.skills import origin_of

GAMES = 40


def unpin_all(pool: Path) -> None:
    with open_catalogue(str(pool), "alfworld", write=True) as catalogue:
        for _, skill in catalogue.skills():
            if skill.state == "pinned":
                catalogue.unpin(skill.name)


def play(folder: Path, flags: list[str]) -> list[Outcome]:
    results = folder / "results.jsonl"
    command = ["eval", "alfworld", "--split", "valid_train", "--limit", str(GAMES), "--learn", "--out", str(results)]
    environment = os.environ | {"REPL_PLAN_HOME": str(folder)}
    done = subprocess.run([sys.executable, "-m", "repl_plan", *command, *flags], env=environment, stdout=sys.stderr)
    if done.returncode:
        sys.exit(done.returncode)
    _, *rows = results.read_text().splitlines()
    by_seed = {outcome.seed: outcome for outcome in map(Outcome.from_json, map(json.loads, rows))}
    return [by_seed[seed] for seed in sorted(by_seed)]


def report(outcomes: list[Outcome], pool: Path) -> None:
    print("seed  won  calls  actions  task")
    for each in outcomes:
        won = "yes" if each.result.success else "no"
        print(f"{each.seed:4}  {won:3}  {each.result.model_calls:5}  {each.result.actions:7}  {each.task}")
    half = len(outcomes) // 2
    for name, part in (("first", outcomes[:half]), ("last", outcomes[half:])):
        if part:
            wins, calls = sum(bool(e.result.success) for e in part), sum(e.result.model_calls for e in part)
            print(f"the {name} {len(part)}: {wins} won, at {calls / len(part):.2f} model calls a game")
    with open_catalogue(str(pool), "alfworld") as catalogue:
        for domain, skill in catalogue.skills():
            if skill.state != "unpinned":
                print(f"{skill.name} ({skill.state}, {skill.calls} calls): {origin_of(skill, domain)}")


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    unpin_all(folder / "pool.sqlite")
    outcomes = play(folder, sys.argv[2:])
    report(outcomes, folder / "pool.sqlite")
    (folder / "learning-curve.svg").write_text(calls_plot(outcomes))
