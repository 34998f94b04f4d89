"""Whether the results of a few calls were computed, or hold a verdict that the code merely states."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from repl_plan._util.text import CUT

_VALUES_SEEN_WHOLE = 150  # The kernel cuts larger values, and a copy of the cut part would look computed.
_OPAQUE = re.compile(r" at 0x[0-9a-fA-F]+>")
_WORD = re.compile(r"[^\W\d_]+|\d+|[^\x00-\x7f\s]")  # A symbol such as an emoji can be a verdict too.
_TRIMMINGS = re.compile(r"^\W+|\W+$")
_ACKNOWLEDGEMENTS = {"", "done", "ok"}

_COPY = object()


class Case(NamedTuple):
    """A result, or a part of one, with the inputs of its call."""

    value: Any
    inputs: Any


def is_computed(results: Sequence[Case], literals: Sequence[object]) -> bool:
    """Every field must vary, and not merely by holding a copy of the input."""
    if not all(_is_seen_whole(part) for result in results for part in result):
        return False
    # A word of the code's own in every result, as in f"{len(text)} letters: spam", may be a verdict.
    said = ([leaf for leaf in _parts(result.value) if isinstance(leaf, str | bool)] for result in results)
    if _words(literals).intersection(*map(_words, said)):
        return False
    fields = list(_fields(results))
    return bool(fields) and all(map(_varies, fields))


def holds_constant(results: Sequence[Case]) -> bool:
    """Whether some field always says the same, other than that the work is done."""
    for field in _fields(results):
        said = {repr(each.value) for each in field if each.value is not None and _masked(each) is not _COPY}
        if len(said) == 1 and said.pop().strip("'.!").casefold() not in _ACKNOWLEDGEMENTS:
            return True
    return False


def is_same(one: Any, other: Any) -> bool:
    """Whether two answers agree. Two right ways to compute a float may differ in its last digits."""
    if isinstance(one, list | dict) and type(one) is type(other):
        ours, theirs = dict(_items(one)), dict(_items(other))
        return ours.keys() == theirs.keys() and all(is_same(ours[key], theirs[key]) for key in ours)
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-12)
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def is_blank(value: Any) -> bool:
    if isinstance(value, list | dict):
        return all(is_blank(item) for _, item in _items(value))
    return value is None or (isinstance(value, str) and not value.strip())


def _fields(cases: Sequence[Case]) -> Iterator[list[Case]]:
    """The leaves that stand in the same place. A place that only one result has is no evidence."""
    if len(cases) < 2:
        return
    if len(leaves := [case for case in cases if not _items(case.value)]) > 1:
        yield leaves
    containers = [case for case in cases if _items(case.value)]
    places = defaultdict(list)
    for container, inputs in containers:
        for key, item in _items(container):
            places[key].append(Case(item, inputs))
    for members in places.values():
        yield from _fields(members)
    # Keys that come from the input differ each time, yet what stands under them is one field.
    yield from _fields([members[0] for key, members in places.items() if len(members) == 1 and isinstance(key, str)])
    lists = [case for case in containers if isinstance(case.value, list)]
    if len({len(case.value) for case in lists}) > 1:
        yield from _fields([Case(items[-1], inputs) for items, inputs in lists])


def _varies(field: list[Case]) -> bool:
    """None is what a guard gives before a constant verdict, so it does not count as a second value."""
    computed = [(each.value, _masked(each)) for each in field if each.value is not None]
    computed = [(raw, masked) for raw, masked in computed if masked is not _COPY]
    return len({repr(raw) for raw, _ in computed}) > 1 and len({repr(masked) for _, masked in computed}) > 1


def _masked(case: Case) -> Any:
    leaf, parts = case.value, list(_parts(case.inputs))
    keys = [key for part in parts if isinstance(part, dict) for key in part]
    inputs = [*keys, *(part for part in parts if not _items(part))]
    if not isinstance(leaf, str):
        is_copy = any(each == leaf and isinstance(each, bool) == isinstance(leaf, bool) for each in inputs)
        return _COPY if is_copy else leaf
    texts = [str(each) for each in inputs]
    core = _TRIMMINGS.sub("", leaf) or leaf
    if any(core in text or core in repr(text) or CUT.search(text) for text in texts):
        return _COPY
    for text in sorted(filter(None, texts), key=len, reverse=True):
        leaf = leaf.replace(text, "\0")
    return leaf


def _is_seen_whole(value: Any) -> bool:
    """An object's default `repr` hides what it holds, and its address varies whatever that is."""
    parts = list(_parts(value))
    size = sum(1 + len(part) if isinstance(part, dict) else 1 for part in parts)
    return size <= _VALUES_SEEN_WHOLE and not any(isinstance(part, str) and _OPAQUE.search(part) for part in parts)


def _words(values: Sequence[object]) -> set[str]:
    return {word for value in values for word in _WORD.findall(str(value).casefold())}


def _parts(value: Any) -> Iterator[Any]:
    yield value
    for _, item in _items(value):
        yield from _parts(item)


def _items(value: Any) -> list[tuple[int | str, Any]]:
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list) else []
