"""Lines of earlier formats, as today's events have them."""

import ast
from contextlib import suppress
from datetime import datetime
from typing import Any

from repl_plan.chat import Reply
from repl_plan.events import EFFECT_WORDS
from repl_plan.prompt.history import rejection_in
from repl_plan.prompt.subjects import read_answers

Fields = dict[str, Any]


class Migrations:
    """A resume raises a journal's version in place, so each line is known by its own fields."""

    def __init__(self) -> None:
        self._calls: dict[str, Fields] = {}
        """Of functions, by their keys."""
        self._began = ""
        """The time of the latest invocation."""

    def apply(self, fields: Fields) -> None:
        if "time" in fields:
            self._began = fields["time"]
        elif "at" not in fields:  # Before format 3, only invocations had a time.
            fields["at"] = datetime.fromisoformat(self._began).timestamp()
        match fields:
            case {"type": "CallStarted", "key": str(key), "data": str()} if "tasks" not in fields:
                self._calls[key] = {name: fields[name] for name in ("contract", "data", "description", "returns")}
            case {"type": "Replied", "keys": [first, *_] as keys}:  # Format 2 named its items, and kept no values.
                call, reply = (
                    self._calls[first],
                    Reply(fields["text"], fields["cut_off"] or bool(fields["stop_reason"])),
                )
                values = read_answers(reply, len(keys), _choices(call["returns"]), call["description"])
                fields |= {
                    "contract": call["contract"],
                    "data": [self._calls[key]["data"] for key in keys],
                    "values": values,
                }
            case {"type": "Marked", "what": str(what)} if "kind" not in fields:
                [kind] = [kind for kind, words in EFFECT_WORDS.items() if what.startswith(words)]
                fields |= {"kind": kind, "target": what.removeprefix(EFFECT_WORDS[kind])}
            case {"type": "CellFinished"}:
                fields.setdefault("rejection", rejection_in(fields["error"]))


def _choices(returns: str) -> list[Any] | None:
    if returns.startswith("Literal["):
        with suppress(ValueError, SyntaxError):
            return list(ast.literal_eval(returns.removeprefix("Literal")))
    return [False, True] if returns == "bool" else None
