"""Replies that an earlier invocation paid for, and that this one would ask for again."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence

from repl_plan.chat import Message, Purpose, Reply
from repl_plan.events import Replied


class PaidReplies:
    def __init__(self, replies: Iterable[Replied] = ()) -> None:
        self._replies: defaultdict[Hashable, deque[Reply]] = defaultdict(deque)
        for each in replies:
            if each.purpose == "answer":  # The batches may be other ones now, so these are served call by call.
                continue
            key = _key(each.purpose, each.repl, each.call, each.step, each.subject, each.prompt)
            if each.purpose not in ("method", "recipe"):  # An earlier one for that place held no code.
                self._replies[key].clear()
            self._replies[key].append(Reply(each.text, each.cut_off))

    def take(
        self, purpose: Purpose, repl: str, call: int, step: int, subject: str, prompt: Sequence[Message]
    ) -> Reply | None:
        replies = self._replies.get(_key(purpose, repl, call, step, subject, prompt))
        return replies.popleft() if replies else None


def _key(purpose: Purpose, repl: str, call: int, step: int, subject: str, prompt: Sequence[Message]) -> Hashable:
    """A prompt for a cell changes as the pool does, so only a method's or a skill's can serve as a key."""
    match purpose:
        case "cell":
            return repl, call, step
        case "description":
            return repl, step, subject
        case "method" | "recipe" | "answer":
            return tuple(prompt)
        case "skill":  # The contract. Which call came upon the nominee may differ.
            return tuple(prompt[-1:])
