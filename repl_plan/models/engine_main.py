"""The process that runs mistral.rs. It reads one JSON order per line, until its input closes.

Orders are `{"prepare": SOURCE, "folder": F}`, `{"load": F}`, or a request's fields. Each is answered by any
number of `["notice", TEXT]` and `["text", TEXT]` lines, and then `["result", VALUE]` or
`["error", CLASS_NAME, MESSAGE]`.
"""

import json
import os
import secrets
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

import psutil
from mistralrs import ChatCompletionChunkResponse, ChatCompletionRequest, Runner, Which

from repl_plan.chat import Reply
from repl_plan.errors import ContextOverflow, ModelError, ReplPlanError
from repl_plan.models import weights


def main() -> None:
    os.environ.setdefault("RUST_LOG", "error")
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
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
                    runner = _load(Path(folder))
                    send("result", runner.max_sequence_length())
                case request:
                    send("result", asdict(_generate(runner, request, lambda text: send("text", text))))
        except ReplPlanError as error:
            send("error", type(error).__name__, str(error))
        except Exception as error:
            send("error", ModelError.__name__, f"the local engine failed: {error}")


def _load(folder: Path) -> Runner:
    shards = sorted(str(shard) for shard in folder.glob("*.uqff"))
    # A cached conversation of 2,000 tokens takes 0.4 GB with the default model: allow a fifth of the memory.
    conversations = min(max(psutil.virtual_memory().total // 2**31, 2), 16)
    try:
        return Runner(
            which=Which.Plain(model_id=str(folder), from_uqff=shards),
            max_seqs=1,
            prefix_cache_n=conversations,
            token_source="none",
            seed=secrets.randbits(32),
        )
    except ValueError as error:
        raise ModelError(f"cannot load {folder}; delete it to have it made again: {error}") from None


def _generate(runner: Runner, request: dict[str, Any], on_text: Callable[[str], None]) -> Reply:
    order = ChatCompletionRequest(
        model="default",
        messages=request["messages"],
        max_tokens=request["max_tokens"],
        temperature=request["temperature"],
        top_k=None if request["temperature"] else 1,
        stop_seqs=request["stop"] or None,
        stream=True,
    )
    text = ""
    try:
        for chunk in cast(Iterator[ChatCompletionChunkResponse], runner.send_chat_completion_request(order)):
            if piece := chunk.choices[0].delta.content:
                text += piece
                on_text(piece)
    except ValueError as error:
        if "sequence length is greater" in str(error):
            longest = runner.max_sequence_length()
            raise ContextOverflow(f"the prompt is longer than the local model's {longest:,} tokens") from None
        raise
    assert chunk.usage, "the last chunk carries the usage"
    cut_off = chunk.choices[0].finish_reason == "length"
    return Reply(text, cut_off, chunk.usage.prompt_tokens, chunk.usage.completion_tokens)


if __name__ == "__main__":
    main()
