"""Pickling numpy arrays and memoryviews with what a plain pickle drops: shared memory, flags and attributes."""

import datetime
import decimal
import io
import mmap
import operator
import pickle
import sys
from collections.abc import Container
from typing import Any

import numpy as np

from repl_plan.kernel.guest.shared_memory import PLAIN_BUFFERS, Memory, address, axes_in_memory_order, bases

_BATCH = 8192
_PLAIN_ITEMS = {str, bytes, int, float, bool, type(None), datetime.date, decimal.Decimal}


class ArrayReducer:
    """An array is saved as a view if the id of its memory's owner is in `shared`, and otherwise as a copy."""

    def __init__(self, shared: Container[int], seen: dict[int, Memory]) -> None:
        self._shared = shared
        self._seen = seen
        self._contents: dict[int, _Content] = {}

    def reduce(self, value: Any) -> Any:
        if isinstance(value, memoryview):
            return _reduce_memoryview(value)
        if isinstance(value, np.void):  # A row of a structured array is a view of it.
            return (operator.getitem, (np.asarray(value), ())) if value.base is not None else NotImplemented
        chain = list(bases(value))
        if value.flags.writeable and isinstance(chain[-1], mmap.mmap):
            raise TypeError("it is mapped to a file")
        is_plain = type(value) is np.ndarray
        if not is_plain and _is_simple_subclass(value):
            state = getattr(value, "__dict__", None) or None
            return np.ndarray.view, (np.asarray(value), type(value)), state, None, None, _set_state
        owner = next(each for each in reversed(chain) if isinstance(each, (np.ndarray, *PLAIN_BUFFERS)))
        self._seen.setdefault(id(owner), Memory(owner)).add(Memory(owner, {id(value): value}, not is_plain))
        if not is_plain:
            return NotImplemented
        if id(owner) in self._shared and value.size:
            return self._reduce_view(value, owner)
        if not value.flags.writeable:
            return _read_only, (value.copy(order="K"),)
        if value.dtype == object and value.size > _BATCH:
            return _reduce_objects(value)
        return NotImplemented

    def _reduce_view(self, view: Any, owner: Any) -> Any:
        if isinstance(owner, np.ndarray):
            content, start = self._contents.setdefault(id(owner), _Content(owner)), address(owner)
        else:
            content, start = owner, address(np.frombuffer(owner, np.uint8))
        return _view, (content, address(view) - start, view.shape, view.strides, view.dtype, view.flags.writeable)


class _Content:
    """Unpickles as the memory of an array, which can be written even if the array cannot."""

    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def __reduce__(self) -> Any:
        flat = np.asarray(self._owner).transpose(axes_in_memory_order(self._owner)).reshape(-1)
        if flat.dtype.hasobject:  # It is filled afterwards, since an item may hold one of its views.
            return np.empty, (flat.size, flat.dtype), flat.copy(), None, None, np.copyto
        return bytearray, (pickle.PickleBuffer(flat.view(np.uint8).data),)


def _view(content: Any, offset: int, shape: Any, strides: Any, dtype: Any, is_writeable: bool) -> Any:
    memory = content if isinstance(content, np.ndarray) else np.frombuffer(content, np.uint8)
    view = np.ndarray(shape, dtype, memory, offset, strides)
    view.flags.writeable = is_writeable
    return view


def _read_only(array: Any) -> Any:
    array.flags.writeable = False
    return array


def _is_simple_subclass(array: Any) -> bool:
    """Whether its data and its attributes are all there is to it."""
    kind: Any = type(array)
    if kind is getattr(sys.modules.get("numpy.ma"), "MaskedArray", None):
        return True
    has_own_way = kind.__reduce__ is not np.ndarray.__reduce__ or kind.__reduce_ex__ is not np.ndarray.__reduce_ex__
    return not has_own_way and not isinstance(array, np.memmap)


def _set_state(array: Any, state: dict[str, Any]) -> None:
    vars(array).update(state)


def _reduce_objects(array: Any) -> Any:
    """In one long pickle, a changed text would renumber the later ones and move every frame. A batch confines that."""
    items = array.ravel().tolist()
    missing = type(getattr(sys.modules.get("pandas"), "NA", None))
    if not set(map(type, items)) <= {*_PLAIN_ITEMS, missing}:
        return NotImplemented
    batches = (pickle.dumps(items[start : start + _BATCH]) for start in range(0, len(items), _BATCH))
    return _objects, (b"".join(batches), array.shape)


def _objects(batches: bytes, shape: tuple[int, ...]) -> Any:
    file, items = io.BytesIO(batches), []
    while file.tell() < len(batches):
        items += pickle.load(file)
    return np.fromiter(items, object, len(items)).reshape(shape)


def _reduce_memoryview(view: memoryview) -> Any:
    if not view.readonly and not isinstance(view.obj, (np.ndarray, *PLAIN_BUFFERS)):
        raise TypeError("it is a view of memory that cannot be saved")
    return _memoryview, (np.asarray(view), view.format)


def _memoryview(array: Any, item_format: Any) -> memoryview:
    view = memoryview(array)
    if view.format == item_format:
        return view
    return memoryview(array.view(np.uint8)).cast("B").cast(item_format, array.shape)
