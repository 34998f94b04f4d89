"""Pickling the parts of pandas and Arrow tables."""

from typing import Any

_SHORT_COLUMN = 8192


def reduce_block(block: Any) -> Any:
    """Tables share columns until one is written to. Only `refs` tells pandas to make a copy first."""
    return *block.__reduce__()[:2], block.refs, None, None, _set_refs


def _set_refs(block: Any, refs: Any) -> None:
    block.refs = refs
    refs.add_reference(block)


def reduce_series_manager(manager: Any) -> Any:
    """Its own way leaves the block out, and the `refs` with it."""
    return type(manager), (manager.blocks[0], manager.axes[0])


def reduce_refs(refs: Any) -> Any:
    return type(refs), ()


def reduce_index(index: Any) -> Any:
    """It never changes, so it must not come back as a view of a column that does."""
    return index.copy(deep=True).__reduce__()


def reduce_texts(texts: Any) -> Any:
    """Arrow keeps where each text begins, so one longer text changes all later numbers. The lengths stay the same."""
    import numpy as np
    import pyarrow as pa

    if len(texts) <= _SHORT_COLUMN:
        return NotImplemented
    _, offsets, data = texts.buffers()
    width = np.int64 if texts.type in (pa.large_string(), pa.large_binary()) else np.int32
    starts = np.frombuffer(offsets, width, texts.offset + len(texts) + 1)[texts.offset :]
    valid = texts.is_valid().buffers()[1] if texts.null_count else None
    return _texts, (texts.type, valid, np.diff(starts), data[int(starts[0]) : int(starts[-1])])


def _texts(kind: Any, valid: Any, lengths: Any, data: Any) -> Any:
    import numpy as np
    import pyarrow as pa

    starts = np.zeros(len(lengths) + 1, lengths.dtype)
    np.cumsum(lengths, out=starts[1:])
    return pa.Array.from_buffers(kind, len(lengths), [valid, pa.py_buffer(starts), data])
