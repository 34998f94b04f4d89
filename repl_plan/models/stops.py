"""Stop strings, for services that refuse or ignore them."""

from collections.abc import Sequence
from dataclasses import replace

from repl_plan.chat import Reply


def stopped(reply: Reply, stop: Sequence[str]) -> Reply:
    """The reply up to its first stop string outside reasoning. The token limit did not cut off what ends there."""
    reasoning_end = max(reply.text.find("</think>"), 0)
    ends = [index for string in stop if (index := reply.text.find(string, reasoning_end)) >= 0]
    return (
        replace(reply, text=reply.text[: min(ends)], cut_off=bool(reply.stop_reason or reply.refusal))
        if ends
        else reply
    )
