"""`repl-plan eval`."""

import hashlib
import os
import sys
from contextlib import AbstractContextManager, nullcontext, redirect_stdout, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from repl_plan import folders
from repl_plan.cli import options
from repl_plan.cli.running import interruptibly
from repl_plan.cli.terminal import put, put_json, say
from repl_plan.errors import UsageError
from repl_plan.files import write_text
from repl_plan.settings import EnvSpec, Settings

if TYPE_CHECKING:
    from collections.abc import Sequence

    from repl_plan.evaluate.episodes import Player
    from repl_plan.evaluate.results import Outcome
    from repl_plan.events import Listener
    from repl_plan.job import Job

MAX_WORKERS = 256


@click.command("eval")
@click.argument("env")
@click.option("--split", metavar="NAME", help="The environment's split, such as valid_seen.")
@click.option(
    "--limit", type=click.IntRange(1), metavar="N", help="Episodes to play.  [default: all, or 20 if endless]"
)
@click.option("--out", type=click.Path(path_type=Path), help="Keep the results in this file, and continue from it.")
@click.option("--workers", type=click.IntRange(1, MAX_WORKERS), metavar="N", help="Play this many episodes at once.")
@click.option("--ray", metavar="ADDRESS", help="Play on a Ray cluster: HOST:PORT, auto, or local for a new one.")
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
    from repl_plan.cli.eval_progress import EvalProgress
    from repl_plan.evaluate.episodes import play, seeds_to_play
    from repl_plan.evaluate.report import report
    from repl_plan.evaluate.results import ResultsFile
    from repl_plan.evaluate.summary import summarise, table

    job = options.job(flags, learn=False)
    assert isinstance(job.env, EnvSpec)
    env = replace(job.env, options=job.env.options | ({"split": split} if split else {}))
    job = replace(job, env=env, model=job.model or os.environ.get("REPL_PLAN_MODEL"))
    with redirect_stdout(sys.stderr):  # What an environment prints must not mix with the figures.
        seeds = seeds_to_play(env, job.settings.seed or 0, limit)
    setup = {"env": env, "model": job.model, **replace(job.settings, seed=None).without_secrets()}
    name = hashlib.sha256(repr((setup, seeds)).encode()).hexdigest()[:10]

    with ResultsFile(out or folders.home() / "evals" / f"{name}.jsonl", setup) as results:
        if out is None and all(seed in results.outcomes for seed in seeds):
            results.clear()  # That one is over, and the pool or the model may have changed since.
        remaining = [seed for seed in seeds if seed not in results.outcomes]
        say(f"results: {results.path}")

        def landed(outcome: "Outcome") -> None:
            results.add(outcome)
            progress.landed(outcome)

        with (
            EvalProgress(len(seeds), len(seeds) - len(remaining)) as progress,
            redirect_stdout(sys.stderr),
            suppress(KeyboardInterrupt),
            _players(job, flags["workers"], flags["ray"], progress) as players,
        ):
            interruptibly(play(remaining, players, landed, progress))

    outcomes = [results.outcomes[seed] for seed in seeds if seed in results.outcomes]
    put_json(summarise(outcomes)) if as_json else put(table(summarise(outcomes)))
    write_text(page := results.path.with_suffix(".report.html"), report(outcomes, _facts(env, setup, outcomes)))
    say(f"report: {page}")
    if len(outcomes) < len(seeds):
        say(f"Interrupted after {len(outcomes)} of {len(seeds)} episodes. The same command continues.")
        return 130
    return 0


def _players(
    job: "Job", workers: int | None, ray: str | None, emit: "Listener"
) -> "AbstractContextManager[Sequence[Player]]":
    from repl_plan.evaluate.cluster import ray_players
    from repl_plan.evaluate.episodes import InProcess
    from repl_plan.evaluate.worker import Worker

    if not (workers or ray):
        return nullcontext([InProcess(replace(job, listeners=[emit]))])
    if job.settings.confirm:
        raise UsageError("--confirm needs the terminal, which workers do not have: drop --workers and --ray")
    if ray:
        return ray_players(job, ray, workers, emit)
    return nullcontext([Worker(job, emit) for _ in range(workers or 1)])


def _facts(env: EnvSpec, setup: dict[str, Any], outcomes: "Sequence[Outcome]") -> dict[str, Any]:
    """What a reader needs beside the figures."""
    from repl_plan.journal.runs import model_of

    usual = asdict(Settings(learn=False, pool=str(folders.default_pool())))
    runs = (outcome.result.run for outcome in outcomes if outcome.result.run)
    return {
        "environment": env.name,
        **env.options,
        "model": next(filter(None, map(model_of, runs)), setup["model"]),
        "pinned skills": "off" if setup["paper"] or setup["method"] == "react" or not setup["children"] else "on",
        **{name.replace("_", " "): setup[name] for name in usual if setup[name] != usual[name]},
    }
