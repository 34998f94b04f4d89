"""Finding the arrays and memoryviews that look at the same memory."""

import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from repl_plan.kernel.protocol import MAX_VARIABLE_BYTES

PLAIN_BUFFERS = bytearray, array.array
"""What owns memory that can change, and is no numpy array."""


@dataclass
class Memory:
    owner: Any
    arrays: dict[int, Any] = field(default_factory=dict)
    """Those that look at it, by their ids."""
    has_odd_array: bool = False
    """Whether the class of one has a way of its own to be pickled, which makes a copy."""

    def add(self, other: "Memory") -> None:
        self.arrays |= other.arrays
        self.has_odd_array |= other.has_odd_array

    @property
    def is_overlapped(self) -> bool:
        if len(self.arrays) < 2:
            return False
        spans = sorted(_span(each) for each in self.arrays.values() if each.size)
        return any(start < end for (_, end), (start, _) in pairwise(spans))

    @property
    def can_be_saved(self) -> bool:
        if self.has_odd_array:
            return False
        if isinstance(self.owner, PLAIN_BUFFERS):
            return memoryview(self.owner).nbytes <= MAX_VARIABLE_BYTES
        if self.owner.dtype.kind == "T":  # Its texts lie outside of it.
            return False
        has_no_gaps = self.owner.transpose(axes_in_memory_order(self.owner)).flags.c_contiguous
        return bool(has_no_gaps and self.owner.nbytes <= MAX_VARIABLE_BYTES)


def bases(value: Any) -> Iterator[Any]:
    """The value, what it is a view of, and so on."""
    while value is not None:
        yield value
        value = value.obj if isinstance(value, memoryview) else getattr(value, "base", None)


def address(array: Any) -> int:
    return int(array.__array_interface__["data"][0])


def axes_in_memory_order(array: Any) -> list[int]:
    return sorted(range(array.ndim), key=lambda axis: -array.strides[axis])


def _span(array: Any) -> tuple[int, int]:
    reaches = [(length - 1) * stride for length, stride in zip(array.shape, array.strides, strict=True)]
    first = address(array)
    return first + sum(min(each, 0) for each in reaches), first + sum(max(each, 0) for each in reaches) + array.itemsize
