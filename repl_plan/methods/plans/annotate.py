"""From prompts and responses to rows of prompt, plan and response."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from repl_plan._util.concurrency import together
from repl_plan._util.json_lines import read_json_lines
from repl_plan.chat import Reply
from repl_plan.errors import UsageError
from repl_plan.methods.plans.rows import FORMAT_VERSION, RowFile
from repl_plan.plugins.procedure import ProcedureContext
from repl_plan.prompt.replies import read_blocks

MOST_WORDS = 200

_FIELDS = (("prompt", "response"), ("question", "answer"), ("instruction", "output"))


@dataclass(frozen=True, kw_only=True)
class Annotate:
    """The procedure of `plans annotate`."""

    name: ClassVar[str] = "plans"

    source: str
    target: str
    limit: int | None

    def tools(self) -> Sequence[Callable[..., Any]]:
        return []

    @cached_property
    def pairs(self) -> dict[str, tuple[str, str]]:
        """By a digest, so that rows may be added or moved between two runs."""
        pairs = [_pair(row, place) for place, row in read_json_lines(self.source)][: self.limit]
        return {hashlib.sha256(ascii(pair).encode()).hexdigest()[:16]: pair for pair in pairs}

    async def carry_out(self, context: ProcedureContext) -> dict[str, Any]:
        pairs, target = self.pairs, Path(self.target)
        with RowFile(target) as kept, RowFile(target.with_suffix(".dropped.jsonl")) as dropped:
            waiting = (key for key in pairs if key not in kept.ids and key not in dropped.ids)

            async def work() -> None:
                for key in waiting:
                    prompt, response = pairs[key]
                    reply = await context.ask("annotate", prompt=prompt, response=response)
                    row = {"version": FORMAT_VERSION, "id": key, "prompt": prompt, "response": response}
                    if reason := _reason_to_drop(reply):
                        dropped.add(row | {"plan": reply.text, "reason": reason})
                    else:
                        kept.add(row | {"plan": read_blocks(reply)[0]})

            await together(work() for _ in range(context.tree.settings.concurrency))
        return {"success": None, "kept": len(kept.ids & pairs.keys()), "dropped": len(dropped.ids & pairs.keys())}


def _pair(row: dict[str, Any], place: str) -> tuple[str, str]:
    row = {key.strip().lower(): value for key, value in row.items()} | row
    for names in _FIELDS:
        prompt, response = map(row.get, names)
        if isinstance(response, int | float):
            response = json.dumps(response)
        if isinstance(prompt, str) and isinstance(response, str):
            return f"{prompt}\n\n{row['input']}" if row.get("input") else prompt, response
    raise UsageError(f"{place}: expected the texts {', or '.join(map(' and '.join, _FIELDS))}")


def _reason_to_drop(reply: Reply) -> str | None:
    if reply.cut_off or reply.text.count("```") % 2:
        return "it does not end"
    if not (plan := "".join(read_blocks(reply)[:1])):
        return "it is empty"
    return f"it is over {MOST_WORDS} words" if len(plan.split()) > MOST_WORDS else None
