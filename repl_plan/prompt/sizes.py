"""How much room a model's context gives each thing. No cap is a constant."""

from repl_plan.chat import Purpose

SMALLEST_OUTPUT_LIMIT = 8_000
TOKENS_PER_IMAGE = 1_600
ARGUMENTS_SHARE = 0.7
"""Of a child's prompt. The rest is for the rules, the user's task, and a second try."""

# Large models may reason at length, and small ones may never stop.
_CONTEXT_PER_REPLY = {"cell": 8, "answer": 8, "skill": 8, "method": 4, "recipe": 4, "description": 64}
_SHORTEST_REPLY = 128
_LONGEST_REPLY = 8_192
_CHARACTERS_PER_TOKEN = 2.5
"""Prose has about 3.5, so this leaves room for text with figures and markup."""


def reply_limit(context: int, purpose: Purpose) -> int:
    """In tokens."""
    return min(max(context // _CONTEXT_PER_REPLY[purpose], min(context // 8, _SHORTEST_REPLY)), _LONGEST_REPLY)


def longest_reply(context: int) -> int:
    """For a model whose reasoning needs more than `reply_limit`."""
    return min(context // 2, 65_536)


def most_images(prompt_tokens: int) -> int:
    """Of a call's arguments, and as many again of a cell's figures."""
    return max(1, min(prompt_tokens // 4 // TOKENS_PER_IMAGE, 10))


def reading_limit(prompt_tokens: int) -> int:
    """How many characters of arguments a child can read, as a round number."""
    characters = max(int(prompt_tokens * ARGUMENTS_SHARE * _CHARACTERS_PER_TOKEN), 1)
    unit: int = 10 ** max(len(str(characters)) - 2, 0)
    return characters // unit * unit


def output_limit(prompt_tokens: int) -> int:
    """How many characters of its output a cell keeps: about a third of a prompt."""
    return max(SMALLEST_OUTPUT_LIMIT, min(prompt_tokens // 1_000 * 1_000, 400_000))
