"""Looking inside values of any size, at a bounded cost."""

from collections.abc import Container, Iterable, Iterator
from itertools import islice
from typing import Any


def walk(values: Iterable[Any], inside: Container[type], most: int) -> Iterator[Any]:
    """The values, then what those of the types `inside` hold, level by level. Of a dict, the keys are left out."""
    pending = list(values)
    for value in islice(pending, most):
        yield value
        if type(value) in inside and len(pending) < most:
            pending += islice(value.values() if type(value) is dict else value, most)
