"""What makes two functions, or two calls of one, the same."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import lru_cache

from repl_plan.prompt.history import Description


def contract_of(name: str, description: Description, tasks: Sequence[str], instructions: str | None) -> str | None:
    """None for a child that is no function."""
    return description.returns and _of_terms((name, description.text, description.returns, *tasks, instructions))


def answer_key(contract: str, arguments: str, files: Mapping[str, str]) -> str:
    """`arguments` are their JSON, or else their digest."""
    return _digest((contract, arguments, sorted(files.items())))[:24]


@lru_cache(256)
def _of_terms(terms: tuple[object, ...]) -> str:
    return _digest(terms)[:16]


def _digest(terms: tuple[object, ...]) -> str:
    return hashlib.sha256(repr(terms).encode()).hexdigest()
