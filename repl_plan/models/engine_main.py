"""The process that runs mistral.rs. It reads one JSON command per line, until its input closes.

Commands are `{"prepare": SOURCE, "folder": F}`, `{"load": F}`, or a request's fields. Each is answered by any
number of `["notice", TEXT]` and `["text", TEXT]` lines, and then `["result", VALUE]` or
`["error", CLASS_NAME, MESSAGE]`.
"""

import json
import math
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

from mistralrs import ChatCompletionChunkResponse, ChatCompletionRequest, Runner, Which

from repl_plan.chat import Reply
from repl_plan.errors import ContextOverflow, ModelError, ReplPlanError
from repl_plan.models import weights
from repl_plan.values.choices import choices_in


def main() -> None:
    host = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # The engine logs to stdout.

    def send(*message: object) -> None:
        print(json.dumps(message), file=host, flush=True)

    for line in sys.stdin:
        try:
            match json.loads(line):
                case {"prepare": source, "folder": folder}:
                    weights.prepare(source, Path(folder), lambda text: send("notice", text))
                    send("result", None)
                case {"load": folder}:
                    model = LoadedModel(Path(folder))
                    send("result", model.context)
                case request:
                    send("result", asdict(model.reply(request, lambda text: send("text", text))))
        except ReplPlanError as error:
            send("error", type(error).__name__, str(error))
        except Exception as error:
            send("error", ModelError.__name__, f"the local engine failed: {_first_line(error)}")


_NOT_IN_A_GRAMMAR = ("uniqueItems", "propertyNames", "default", "examples", "discriminator")
_FORMATS = ("date", "time", "date-time", "duration", "email", "uuid")
_PLAIN_SPACING = {"x-guidance": {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}}
"""Where a list may not go on as the model would like, it would write spaces up to the limit."""


class LoadedModel:
    def __init__(self, folder: Path) -> None:
        shards = sorted(str(shard) for shard in folder.glob("*.uqff"))
        try:
            self._runner = Runner(
                which=Which.Plain(model_id=str(folder), from_uqff=shards),  # type: ignore[arg-type]
                max_seqs=1,  # On a CPU, 0.9.5 fails when it reads two prompts as a batch.
                token_source="none",
            )
        except ValueError as error:
            raise ModelError(f"cannot load {folder}; delete it to have it made again: {_first_line(error)}") from None
        self.context = self._runner.max_sequence_length()

    def reply(self, request: dict[str, Any], on_text: Callable[[str], None]) -> Reply:
        choices = None if request["thinks"] else request["schema"] and choices_in(request["schema"])
        texts = sorted(json.dumps(choice) for choice in choices or ())
        if not texts or any("\\" in text for text in texts):
            return self._written(request, on_text)
        # A token takes as long to write as ten to read, so a choice is written only until no other begins like it.
        alike = max((len(os.path.commonprefix(pair)) for pair in pairwise(texts)), default=0)  # noqa: RUF071
        shortened = request | {"max_tokens": min(alike + 1, request["max_tokens"])}
        reply = self._written(shortened, lambda text: None, is_choice=True)
        if len(meant := [text for text in texts if text.startswith(reply.text)]) == 1:
            reply = replace(reply, text=meant[0], cut_off=False)
        on_text(reply.text)
        return reply

    def _written(self, request: dict[str, Any], on_text: Callable[[str], None], *, is_choice: bool = False) -> Reply:
        schema = request["schema"]
        spacing = _PLAIN_SPACING if schema and schema.get("type") == "array" else {}
        engine_request = ChatCompletionRequest(
            model="default",
            messages=request["messages"],
            max_tokens=request["max_tokens"],
            temperature=request["temperature"],
            top_k=None if request["temperature"] else 1,
            stop_seqs=request["stop"] or None,
            grammar=schema and json.dumps(as_grammar(schema) | spacing),
            grammar_type=schema and "json_schema",
            stream=True,
            logprobs=is_choice,
            enable_thinking=request["thinks"],
        )
        text, logprob = "", 0.0
        try:
            chunks = self._runner.send_chat_completion_request(engine_request)
            for chunk in cast(Iterator[ChatCompletionChunkResponse], chunks):
                if piece := chunk.choices[0].delta.content:
                    text += piece
                    on_text(piece)
                if token := chunk.choices[0].logprobs:
                    logprob += token.logprob
        except ValueError as error:
            if "sequence length is greater" in str(error):
                raise ContextOverflow(f"the prompt is longer than the model's {self.context:,} tokens") from None
            raise
        assert chunk.usage, "the last chunk carries the usage"
        cut_off = chunk.choices[0].finish_reason == "length"
        text = first_json_value(text) if schema else text
        probability = math.exp(logprob) if is_choice else None
        return Reply(text, cut_off, chunk.usage.prompt_tokens, chunk.usage.completion_tokens, probability=probability)


def as_grammar(schema: Any) -> Any:
    """Without what the engine refuses. An answer is checked against its whole type in any case."""
    if isinstance(schema, list):
        return list(map(as_grammar, schema))
    if not isinstance(schema, dict):
        return schema
    kept = {}
    for key, part in schema.items():
        if key in ("properties", "$defs"):  # Their keys are the user's names.
            kept[key] = {name: as_grammar(each) for name, each in part.items()}
        elif key in ("enum", "const"):
            kept[key] = part
        elif key not in _NOT_IN_A_GRAMMAR and (key != "format" or part in _FORMATS):
            kept[key] = as_grammar(part)
    return kept


def first_json_value(text: str) -> str:
    """Once a schema is met, the engine may still add a special token as text, such as `<|end_of_text|>`."""
    try:
        return text[: json.JSONDecoder().raw_decode(text)[1]]
    except ValueError:  # It was cut off.
        return text


def _first_line(error: Exception) -> str:
    """The engine appends a Rust backtrace to its errors."""
    return str(error).partition("\n")[0]


if __name__ == "__main__":
    main()
