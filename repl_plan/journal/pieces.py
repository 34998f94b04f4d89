"""Cutting a large file into pieces, so that most are the same after a small change, even one that shifts the rest."""

from collections.abc import Iterator

_SMALLEST, LARGEST = 128 * 1024, 384 * 1024
_WORD = 8
_SCRAMBLE = 0x9E3779B97F4A7C15


def cut(content: bytes) -> Iterator[memoryview]:
    """A piece ends at the word with the highest hash within its reach, so the cuts move with the content.

    The usual rule waits for a hash of a rare form. In a column that repeats a few values, none may ever come.
    """
    import numpy as np  # Most runs have no large file, and need not wait for it.

    whole, start = memoryview(content), 0
    while len(whole) - start > LARGEST + _WORD:
        words = np.ndarray(LARGEST - _SMALLEST, "<u8", whole, offset=start + _SMALLEST, strides=(1,))
        end = start + _SMALLEST + int((words * np.uint64(_SCRAMBLE)).argmax())
        yield whole[start:end]
        start = end
    yield whole[start:]
