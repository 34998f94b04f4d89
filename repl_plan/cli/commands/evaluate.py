"""`repl-plan eval`."""

import hashlib
import sys
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from repl_plan._util import folders
from repl_plan._util.files import write_text
from repl_plan.cli import options
from repl_plan.cli.display.terminal import put, put_json, say
from repl_plan.cli.help import GroupedCommand
from repl_plan.cli.scoring import Scoring
from repl_plan.errors import UsageError
from repl_plan.settings import EnvSpec, Settings

if TYPE_CHECKING:
    from collections.abc import Sequence

    from repl_plan.evaluate.episodes import Player
    from repl_plan.evaluate.results import Outcome
    from repl_plan.events import Listener
    from repl_plan.session.job import Job


@click.command("eval", cls=GroupedCommand)
@click.argument("env")
@click.option("--split", metavar="NAME", help="The environment's split, such as valid_seen.")
@options.count("--limit", None, "Episodes to play.  [default: all, or 20 if endless]")
@options.results_option
@options.count("--workers", None, "Play this many episodes at once, in processes of their own.", most=256)
@click.option("--ray", metavar="ADDRESS", help="Play on a Ray cluster: HOST:PORT, auto, or local for a new one.")
@click.option("--recipe", metavar="FILE.py", help="Have this recipe play, in place of a planning model.")
@options.trust_option
@options.env_options
@options.json_option
@options.run_options
def evaluate(split: str | None, limit: int | None, out: Path | None, as_json: bool, **flags: Any) -> int:
    """Score a model on an environment's episodes, from --seed on. The same command continues after a stop.

    \b
    Examples:
      repl-plan eval alfworld --data ~/.cache/alfworld --split valid_seen --limit 12
      repl-plan eval minigrid:BabyAI-PickupLoc-v0 --model openai:gpt-5.4-mini --workers 8
    """
    from repl_plan.evaluate.episodes import episode_count_and_note, seeds_to_play
    from repl_plan.evaluate.report import report
    from repl_plan.evaluate.summary import summarise, table

    job = options.recipe_job(flags, learn=False) if flags["recipe"] else options.job(flags, learn=False)
    assert isinstance(job.env, EnvSpec)
    env = replace(job.env, options=job.env.options | ({"split": split} if split else {}))
    job = replace(job, env=env)
    with redirect_stdout(sys.stderr):
        total, note = episode_count_and_note(env)
    seeds = seeds_to_play(total, job.settings.seed or 0, limit)
    setup: dict[str, Any] = {"env": env}
    if job.recipe:
        setup["recipe"] = hashlib.sha256(job.recipe.recipe.text.encode()).hexdigest()[:16]
    with (
        Scoring(job, setup, seeds, out) as scoring,
        _players(scoring.with_its_model(job), flags["workers"], flags["ray"], scoring.progress) as players,
    ):
        scoring.play(players)
    outcomes = scoring.outcomes
    put_json(summarise(outcomes)) if as_json else put(f"{table(summarise(outcomes))}\n{note}".rstrip())
    page = scoring.path.with_suffix(".report.html")
    write_text(page, report(outcomes, _facts(env, scoring.setup, outcomes) | {"note": note}))
    say(f"report: {page}")
    return scoring.exit_code()


def _players(
    job: "Job", workers: int | None, ray: str | None, emit: "Listener"
) -> "AbstractContextManager[Sequence[Player]]":
    from repl_plan.evaluate.cluster import ray_players
    from repl_plan.evaluate.episodes import InProcessPlayer
    from repl_plan.evaluate.worker import WorkerPlayer

    if not (workers or ray):
        return nullcontext([InProcessPlayer(lambda _: job, emit)])
    if job.settings.confirm:
        raise UsageError("--confirm needs the terminal, which workers do not have: drop --workers and --ray")
    if ray:
        return ray_players(job, ray, workers, emit)
    return nullcontext([WorkerPlayer(job, emit) for _ in range(workers or 1)])


def _facts(env: EnvSpec, setup: dict[str, Any], outcomes: "Sequence[Outcome]") -> dict[str, Any]:
    """What a reader needs beside the figures."""
    from repl_plan.journal.runs import model_of

    usual = asdict(Settings(learn=False, pool=str(folders.default_pool())))
    runs = (outcome.result.run for outcome in outcomes if outcome.result.run)
    return {
        "environment": env.name,
        "data": env.data,
        "recipe": setup.get("recipe"),
        **env.options,
        "model": next(filter(None, map(model_of, runs)), setup["model"]),
        "pinned skills": "off" if setup["paper"] or setup["method"] == "react" or not setup["children"] else "on",
        **{name.replace("_", " "): setup[name] for name in usual if setup[name] != usual[name]},
    }
