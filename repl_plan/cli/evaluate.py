"""`repl-plan eval`."""

import hashlib
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from repl_plan import folders
from repl_plan.cli import options
from repl_plan.cli.running import interruptibly
from repl_plan.cli.terminal import put, put_json, say


@click.command("eval")
@click.argument("env")
@click.option("--split", metavar="NAME", help="The environment's split, such as valid_seen.")
@click.option(
    "--limit", type=click.IntRange(1), metavar="N", help="Episodes to play.  [default: all, or 20 if endless]"
)
@click.option("--out", type=click.Path(path_type=Path), help="Keep the results in this file, and continue from it.")
@options.env_options
@options.json_option
@options.run_options
def evaluate(split: str | None, limit: int | None, out: Path | None, as_json: bool, **flags: Any) -> int:
    """Score a model on an environment's episodes, from --seed on. The same command continues after a stop.

    \b
    Example:
      repl-plan eval alfworld --data ~/.cache/alfworld --split valid_seen --limit 12
    """
    from repl_plan.cli.eval_progress import EvalProgress
    from repl_plan.evaluate.episodes import play, seeds_to_play
    from repl_plan.evaluate.results import ResultsFile
    from repl_plan.evaluate.summary import summarise, table
    from repl_plan.settings import EnvSpec

    job = options.job(flags, learn=False)
    assert isinstance(job.env, EnvSpec)
    env = replace(job.env, options=job.env.options | ({"split": split} if split else {}))
    seeds = seeds_to_play(env, job.settings.seed or 0, limit)
    model = job.model or os.environ.get("REPL_PLAN_MODEL")
    setup = {"env": env, "model": model, **replace(job.settings, seed=None).without_secrets()}
    name = hashlib.sha256(repr((setup, seeds)).encode()).hexdigest()[:10]

    with ResultsFile(out or folders.home() / "evals" / f"{name}.jsonl", setup) as results:
        if out is None and all(seed in results.outcomes for seed in seeds):
            results.clear()  # That one is over, and the pool or the model may have changed since.
        remaining = [seed for seed in seeds if seed not in results.outcomes]
        say(f"results: {results.path}")

        async def play_remaining() -> None:
            async for outcome in play(replace(job, env=env, listeners=[progress]), remaining):
                results.add(outcome)
                progress.landed(outcome)

        with EvalProgress(len(seeds), len(seeds) - len(remaining)) as progress, suppress(KeyboardInterrupt):
            interruptibly(play_remaining())

    summary = summarise([results.outcomes[seed] for seed in seeds if seed in results.outcomes])
    put_json(summary) if as_json else put(table(summary))
    if summary["episodes"] < len(seeds):
        say(f"Interrupted after {summary['episodes']} of {len(seeds)} episodes. The same command continues.")
        return 130
    return 0
