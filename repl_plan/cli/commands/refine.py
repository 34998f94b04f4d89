"""`repl-plan refine`."""

import ast
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from repl_plan._util.files import read_python
from repl_plan._util.text import columns, counted
from repl_plan.cli import options
from repl_plan.cli.commands.tui import run_either_way
from repl_plan.cli.display.terminal import say
from repl_plan.cli.running import RunCommand, report
from repl_plan.errors import UsageError
from repl_plan.outputs.exports import require_replaceable
from repl_plan.outputs.sparing import spare_inputs
from repl_plan.result import Result
from repl_plan.settings import EnvSpec, Settings

_BAR = 20


@click.command(cls=RunCommand)
@click.argument("env")
@click.option(
    "--strategy",
    type=click.Choice(["direct", "pseudocode", "curriculum"]),
    default="direct",
    show_default=True,
    help="How the first policy is written.",
)
@click.option("--start", metavar="FILE", help="Refine this policy, a Python file that defines solve.")
@options.count("--train", 40, "Training instances.", most=10_000)
@options.count("--held-out", 160, "Instances to report on: the seeds from 0.", most=10_000)
@options.count("--worst", 3, "Training instances to show the model.", most=6)
@options.count("--rounds", 5, "Most rounds of refinement.", least=0)
@options.count("--patience", 2, "Stop after this many rounds with no gain.")
@options.seconds("--policy-timeout", 2, "Seconds that a policy may take on one instance.")
@options.output_option("Write the best policy to this file.")
@options.env_options
@options.tui_option
@options.json_option
@options.run_options_without(*options.UNUSED_BY_METHODS, "concurrency")
def refine(start: str | None, output: Path | None, as_json: bool, **flags: Any) -> int:
    """Have the model write one program that plays every episode, and improve it on its worst games.

    \b
    Examples:
      repl-plan refine minigrid:MiniGrid-DoorKey-8x8-v0 -o policy.py
      repl-plan refine grasp --start demos/grasp_policy.py
    """
    from repl_plan.methods.refine.method import Refine

    if output:
        spare_inputs(output, [start])
        require_replaceable(output, Refine.name)
    longest_trial = flags["policy_timeout"] * max(flags["train"], flags["held_out"])
    job = options.job(flags, cell_timeout=Settings.cell_timeout + longest_trial)
    assert isinstance(job.env, EnvSpec)
    procedure = Refine(
        env=job.env,
        start=start and _policy_in(start),
        seconds=flags["policy_timeout"],
        output=str(output) if output else None,
        **{name: flags[name] for name in ("strategy", "train", "held_out", "worst", "rounds", "patience")},
    )
    say(f"{counted(len(procedure.seeds), 'training instance')}, and {procedure.held_out} held out")
    task, settings = f"Refine a policy for {job.env.name}.", replace(job.settings, domain=job.domain)
    result = run_either_way(replace(job, task=task, env=None, settings=settings, procedure=procedure), flags)
    return report(result, as_json=as_json, describe=lambda _: _described(result, job.domain))


def _policy_in(path: str) -> str:
    source, tree = read_python(path)
    if not any(isinstance(each, ast.FunctionDef) and each.name == "solve" for each in tree.body):
        raise UsageError(f"{path} must define a function named solve")
    return source.rstrip()


def _described(result: Result, domain: str) -> str:
    answer = result.answer
    top = max(0.01, *(point["score"] for point in answer["curve"]))
    rows = [("version", "held-out score", "wins", "errors", "")]
    for point in answer["curve"]:
        bar = "#" * round(_BAR * point["score"] / top)
        label = f"{point['label']} (best in training)" if point["label"] == answer["best"] else point["label"]
        score = f"{point['score']:.2f} +- {point['margin']:.2f}"
        rows.append((label, score, f"{point['wins']}/{answer['held_out']}", str(point["errors"]), bar.ljust(_BAR)))
    tokens, each = result.prompt_tokens + result.completion_tokens, answer["tokens_per_episode"]
    lines = [
        *map(str.rstrip, columns(rows).splitlines()),
        f"Cost: {counted(tokens, 'token')}, once. Showing a model each episode's rules and grid takes about {each:,} "
        f"tokens, so that costs more after {counted(tokens // each, 'episode')}.",
    ]
    if answer["pooled"]:
        lines.append("`eval` now plays it, and asks a model only where it raises an error.")
        lines.append(f"`pool unpin main --domain {domain}` turns off every policy of that domain.")
    elif not result.success:
        lines.append("No policy scored above zero, so none was kept.")
    return "\n".join(lines)
