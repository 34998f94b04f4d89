"""Where the built-in engine's time goes: `python benchmarks/engine.py intents.tar.xz`, once the default model is ready.

It drives mistral.rs itself, since the product sends it one request at a time.
"""

import time
from pathlib import Path

import click
from judgements import domain, labelled
from mistralrs import ChatCompletionRequest, Runner, Which

from repl_plan.models import built_in, weights

ITEMS = 16
AT_ONCE = 8


def seconds_each(runner: Runner, messages: list[str], at_once: int) -> float:
    def request(message: str) -> ChatCompletionRequest:
        chat = [{"role": "system", "content": domain.__doc__}, {"role": "user", "content": message}]
        return ChatCompletionRequest(chat, "default", max_tokens=4, top_k=1, stream=True, enable_thinking=False)

    started = time.monotonic()
    for first in range(0, len(messages), at_once):
        streams = [runner.send_chat_completion_request(request(each)) for each in messages[first : first + at_once]]
        for stream in streams:
            list(stream)
    return (time.monotonic() - started) / len(messages)


@click.command(help=__doc__)
@click.argument("archive", type=click.Path(exists=True, path_type=Path))
def main(archive: Path) -> None:
    first, *others = labelled(archive, "domain", "development", 1 + 2 * ITEMS)
    folder, started = weights.quantised_folder(built_in.USUAL), time.monotonic()
    shards = sorted(map(str, folder.glob("*.uqff")))
    runner = Runner(Which.Plain(model_id=str(folder), from_uqff=shards), max_seqs=AT_ONCE, token_source="none")
    print(f"loading: {time.monotonic() - started:.1f} s")
    print(f"the first item, with no prefix to reuse: {seconds_each(runner, [first], 1):.2f} s")
    print(f"a later item, one at a time: {seconds_each(runner, others[:ITEMS], 1):.2f} s")
    try:
        print(f"a later item, {AT_ONCE} at once: {seconds_each(runner, others[ITEMS:], AT_ONCE):.2f} s")
    except ValueError as error:
        print(f"the engine failed with {AT_ONCE} at once: {str(error).splitlines()[0]}")


if __name__ == "__main__":
    main()
