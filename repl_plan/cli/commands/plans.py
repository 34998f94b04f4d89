"""`repl-plan plans`."""

import json
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import click

from repl_plan._util.folders import absolute
from repl_plan._util.text import counted
from repl_plan.cli import options
from repl_plan.cli.commands.pool import open_catalogue
from repl_plan.cli.display.terminal import put, say
from repl_plan.cli.running import RunCommand, report, run_shown
from repl_plan.errors import UsageError
from repl_plan.outputs.exports import write_export
from repl_plan.outputs.sparing import spare_inputs

DEFAULT_BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"


@click.group()
def plans() -> None:
    """Make training data of code-form plans, and fine-tune a model on it.

    \b
    Example:
      repl-plan plans export --domain alfworld -o chats.jsonl && repl-plan plans train chats.jsonl -o tuned
    """


@plans.command(cls=RunCommand, epilog="Example: repl-plan plans annotate pairs.jsonl -o planned.jsonl")
@click.argument("pairs")
@options.output_option("The rows go here. The same command continues after a stop.", required=True)
@options.count("--limit", None, "Only the first so many pairs.")
@options.json_option
@options.run_options_without(
    *options.UNUSED_BY_METHODS, "Pool", "Tools", "Sandbox", "seed", "cell_timeout", "max_memory"
)
def annotate(pairs: str, output: Path, limit: int | None, as_json: bool, **flags: Any) -> int:
    """Add a plan to each prompt and response in a JSONL file."""
    from repl_plan.methods.plans.annotate import Annotate

    procedure = Annotate(source=str(absolute(pairs)), target=str(absolute(output)), limit=limit)
    spare_inputs(output, [pairs])
    count = len(procedure.pairs)
    job = options.job(flags | {"task": f"Annotate {counted(count, 'pair')} with plans."}, max_calls=count)
    result = run_shown(replace(job, procedure=procedure))
    return report(result, as_json=as_json, describe=lambda answer: "kept {kept}, dropped {dropped}".format(**answer))


@plans.command(epilog="Example: repl-plan plans export planned.jsonl --domain alfworld -o chats.jsonl")
@click.argument("annotated", nargs=-1)
@click.option("--domain", metavar="NAME", help="Add this domain's verified runs.  [default: all, if no file is given]")
@options.pool_option
@options.output_option("Write to this file.  [default: stdout]")
def export(annotated: tuple[str, ...], domain: str | None, pool: str | None, output: Path | None) -> None:
    """Write annotated rows and verified runs of the pool as chat JSONL."""
    from repl_plan.methods.plans.export import annotated_chats, pooled_chats

    if output:
        spare_inputs(output, annotated)
    chats = list(chain.from_iterable(map(annotated_chats, annotated)))
    if domain or pool or not annotated:
        with open_catalogue(pool, domain) as catalogue:
            pooled = list(pooled_chats(catalogue))
        if not pooled:
            place = f"the domain {domain}" if domain else "the pool"
            raise UsageError(f"{place} has no verified run; `repl-plan pool accept RUN` verifies one")
        chats += pooled
    if not chats:
        raise UsageError("the annotated files have no rows")
    text = "\n".join(json.dumps({"messages": chat}, default=vars) for chat in chats)
    write_export(output, text + "\n", "plans export") if output else put(text)
    say(f"exported {counted(len(chats), 'chat')}")


@plans.command(epilog="Example: repl-plan plans train chats.jsonl -o tuned")
@click.argument("chats")
@options.output_option("A new folder, for --model local:FOLDER.", required=True, folder=True)
@click.option("--base", default=DEFAULT_BASE, show_default=True, metavar="ID", help="A hub model, or a folder.")
@options.count("--epochs", 2, "Passes over the data.")
@options.count("--batch", 4, "Chats in one step.")
@click.option("--rate", type=click.FloatRange(0, 1, min_open=True), default=1e-4, show_default=True, help="Step size.")
@options.count("--seed", 0, "Seed for the order of the chats.", least=0, most=2**32)
def train(chats: str, output: Path, base: str, **schedule: Any) -> None:
    """Fine-tune a model on chat JSONL, on the CPU. It needs the train extra."""
    from repl_plan._util.importing import import_extra
    from repl_plan.methods.plans import train as training
    from repl_plan.models.weights import fetch

    if (folder := absolute(output)).exists():
        raise UsageError(f"{output} exists: name a new folder")
    data = training.read_chats(chats)
    import_extra("transformers", extra="train")  # Before the download.
    training.train(data, fetch(base, say), folder, training.Schedule(**schedule), say)
    put(f"local:{folder}")
