"""Fine-tuning a small chat model, with next-token loss on the assistant's turns alone."""

import random
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from repl_plan._util.importing import import_extra
from repl_plan._util.json_lines import read_json_lines
from repl_plan._util.text import counted
from repl_plan.errors import UsageError

IGNORED = -100
"""The label of a token that has no loss."""

Chat = list[dict[str, str]]


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """The settings of a fine-tuning."""

    epochs: int
    rate: float
    batch: int
    seed: int


def read_chats(path: str) -> list[Chat]:
    return [_chat(row, place) for place, row in read_json_lines(path)]


def train(chats: list[Chat], base: Path, folder: Path, schedule: Schedule, say: Callable[[str], None]) -> list[float]:
    """Returns each epoch's mean loss. The folder appears only when it is whole."""
    torch, transformers = (import_extra(name, extra="train") for name in ("torch", "transformers"))
    torch.manual_seed(schedule.seed)
    transformers.logging.disable_progress_bar()
    tokenizer = transformers.AutoTokenizer.from_pretrained(base)
    if not tokenizer.chat_template:
        raise UsageError("the base model has no chat template: choose an instruction-tuned one")
    model = transformers.AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32).train()
    context = model.config.max_position_embeddings
    examples = [example for chat in chats if len((example := labelled(chat, tokenizer))[0]) <= context]
    if not examples:
        raise UsageError(f"no chat fits the model's context of {context:,} tokens")
    say(f"training on {len(examples)} of {len(chats)} chats: {counted(sum(len(ids) for ids, _ in examples), 'token')}")

    steps = schedule.epochs * -(-len(examples) // schedule.batch)
    optimiser = torch.optim.AdamW(model.parameters(), lr=schedule.rate, weight_decay=0, fused=True)
    decay = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, total_iters=steps)
    shuffler = random.Random(schedule.seed)
    losses = []
    for epoch in range(1, schedule.epochs + 1):
        total = 0.0
        for batch in _batches(shuffler.sample(examples, len(examples)), schedule.batch):
            for ids, labels in batch:  # One at a time: no padding, and the least memory.
                loss = model(input_ids=torch.tensor([ids]), labels=torch.tensor([labels])).loss
                (loss / len(batch)).backward()
                total += loss.item()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
            decay.step()
            optimiser.zero_grad()
        losses.append(total / len(examples))
        say(f"epoch {epoch} of {schedule.epochs}: loss {losses[-1]:.3f}")
    _save(model.to(torch.bfloat16), base, folder)
    return losses


def labelled(chat: Chat, tokenizer: Any) -> tuple[list[int], list[int]]:
    """Token ids, and a label for each."""

    def encoded(messages: Chat, *, opening_reply: bool = False) -> list[int]:
        return list(tokenizer.apply_chat_template(messages, add_generation_prompt=opening_reply, return_dict=False))

    ids = encoded(chat)
    labels = [IGNORED] * len(ids)
    for number, message in enumerate(chat):
        if message["role"] == "assistant":
            turn = slice(len(encoded(chat[:number], opening_reply=True)), len(encoded(chat[: number + 1])))
            labels[turn] = ids[turn]
    return ids, labels


def _chat(row: dict[str, Any], place: str) -> Chat:
    match row.get("messages"):
        case [{"role": "system" | "user"}, *_] as messages if all(map(_is_message, messages)):
            if any(message["role"] == "assistant" for message in messages):
                return list(messages)
    raise UsageError(
        f"{place}: expected `messages`, with a user's turn and then the assistant's; `plans export` has them"
    )


def _is_message(message: Any) -> bool:
    is_known = isinstance(message, dict) and message.get("role") in ("system", "user", "assistant")
    return is_known and isinstance(message.get("content"), str)


def _batches(items: list[Any], size: int) -> Iterator[list[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _save(model: Any, base: Path, folder: Path) -> None:
    """With the base's own settings and tokenizer, whose format the local engine reads."""
    partial = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    model.save_pretrained(partial)
    for file in base.iterdir():
        if file.suffix in (".json", ".jinja", ".txt") and not file.name.endswith(".index.json"):
            shutil.copyfile(file, partial / file.name)
    partial.rename(folder)
