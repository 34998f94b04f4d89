"""Questions about real tables: `python benchmarks/tables.py DATA RESULTS.jsonl [OPTIONS]`.

DATA is the unpacked archive. Each result is written as it lands, and a second start continues from there.
"""

import asyncio
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import click
import peers
from loopback import FakeOpenAI, Json, completion
from wikitables import PARTS, Question, is_right, questions

import repl_plan
from repl_plan._util.json_lines import AppendedLines
from repl_plan.chat import Message, Reply, Request
from repl_plan.evaluate.summary import wilson_interval
from repl_plan.inputs.bindings import read_inputs
from repl_plan.models.specs import load_model

MOST_CALLS = 3
REPLY_TOKENS = 200
DIRECT_CHARACTERS = 6_000
DIRECT_TABLE = "City,Shops\nLyon,2\nGraz,7\nOulu,9\n"
DIRECT_EXAMPLES = {
    "which city has the fewest shops?": "Lyon",
    "which cities have over 5 shops?": "Graz | Oulu",
    "how many cities are there?": "3",
}
"""They show the form. With none the model replies in sentences, and told about `|` it always gives several values."""
SMOLAGENTS_SECONDS = 900
SMOLAGENTS_REPLY_TOKENS = 500
"""It writes its thoughts before its code, which our own limit would cut off."""
ANSWER_TOKENS = 30


def ours(question: Question, model: str, **settings: Any) -> Json:
    inputs = read_inputs([f"data={question.table}"])  # What `--input` does.
    result = repl_plan.solve(
        question.text, inputs=inputs, model=model, max_calls=MOST_CALLS, max_reply_tokens=REPLY_TOKENS, **settings
    )
    return {"answer": result.answer, "calls": result.model_calls, "run": result.run}


def voting(question: Question, model: str) -> Json:
    """The commonest answer of a run at temperature 0 and two sampled ones. A tie goes to the first."""
    runs = [ours(question, model, temperature=temperature) for temperature in (0, 0.8, 0.8)]
    answers = [run["answer"] for run in runs]
    given = [each for each in answers if each is not None]
    return {
        "answer": max(given, key=given.count, default=None),
        "calls": sum(run["calls"] for run in runs),
        "votes": answers,
    }


def complete(model: str, messages: list[Message], **options: Any) -> Reply:
    return asyncio.run(load_model(model, notify=print).complete(Request(messages, "baseline", **options)))


def direct(question: Question, model: str) -> Json:
    """The table's text and the question, with no code."""

    def asking(table: str, text: str) -> Message:
        return Message("user", f"{table[:DIRECT_CHARACTERS]}\nQuestion: {text}\nReply with only the answer.")

    table, examples = question.table.read_text(encoding="utf-8"), []
    for text, answer in DIRECT_EXAMPLES.items():
        examples += [asking(DIRECT_TABLE, text), Message("assistant", answer)]
    reply = complete(model, [*examples, asking(table, question.text)], max_tokens=ANSWER_TOKENS)
    return {
        "answer": [each.strip() for each in reply.text.split("|")],
        "calls": 1,
        "cut": len(table) > DIRECT_CHARACTERS,
    }


def smolagents(question: Question, model: str) -> Json:
    """On the same model, at temperature 0, with as many steps. If they give no answer, it asks once more for one."""
    replies: list[Reply] = []

    def serve(request: Json) -> Json:
        roles = (each["role"] for each in request["messages"])
        messages = list(map(Message, roles, peers.texts(request)))
        limit = SMOLAGENTS_REPLY_TOKENS if len(replies) < MOST_CALLS else ANSWER_TOKENS
        replies.append(complete(model, messages, max_tokens=limit, stop=request.get("stop") or ()))
        return completion(replies[-1].text)

    peers.install()
    job = {"task": question.text, "inputs": {"data": str(question.table)}, "reads_tables": True}
    with FakeOpenAI(serve) as server:
        answer = peers.run("smolagents", SMOLAGENTS_SECONDS, url=server.url, steps=MOST_CALLS, **job)
    return {"answer": answer, "calls": len(replies), "replies": [each.text for each in replies]}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path, resolve_path=True))
@click.argument("results", type=click.Path(path_type=Path))
@click.option("--part", type=click.Choice(list(PARTS)), default="development", show_default=True)
@click.option(
    "--agent", type=click.Choice(["ours", "voting", "direct", "smolagents"]), default="ours", show_default=True
)
@click.option("--model", default="local", show_default=True)
@click.option("--limit", default=100, show_default=True)
@click.option("--pool", help="Keep our runs in this pool, as the command line does.")
def main(data: Path, results: Path, part: str, agent: str, model: str, limit: int, pool: str | None) -> None:
    ask = partial(ours, pool=pool) if pool else globals()[agent]
    done: dict[str, Json] = {}
    chosen = questions(data, part)[:limit]
    with closing(AppendedLines(results, lambda row, _: done.update({row["id"]: row}))) as file:
        for question in (each for each in chosen if each.id not in done):
            started, row = time.monotonic(), ask(question, model)
            done[question.id] = row = {"id": question.id, "seconds": round(time.monotonic() - started, 1), **row}
            file.append(row)
            verdict = "right" if is_right(row["answer"], question.answers) else "WRONG"
            print(question.id, verdict, f"{row['seconds']} s", row["calls"], str(row["answer"])[:80], flush=True)
    right = sum(is_right(done[each.id]["answer"], each.answers) for each in chosen)
    seconds, calls = (sum(done[each.id][key] for each in chosen) / len(chosen) for key in ("seconds", "calls"))
    low, high = wilson_interval(right, len(chosen))
    print(f"{right} of {len(chosen)} right ({low:.0%} to {high:.0%}), at {seconds:.1f} s and {calls:.2f} calls each")


if __name__ == "__main__":
    main()
