"""Saving variables as pickles, and loading them in another kernel.

Each variable is pickled alone, so that one that fails costs no other, and an unchanged one is stored only once.
Variables that share an object or memory are pickled together, so that they still do.
"""

import pickle
import sys
from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from operator import itemgetter
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from repl_plan._util.importing import collector_paused
from repl_plan._util.text import one_line
from repl_plan.kernel.guest import pickling
from repl_plan.kernel.guest.shared_memory import PLAIN_BUFFERS, Memory
from repl_plan.kernel.guest.tracebacks import summary

_LARGEST_IN_INDEX = 64 * 1024

Place = tuple[str, str]
"""A variable's scope, such as a REPL's path, and its name."""


@dataclass(eq=False)
class _Group:
    values: dict[Place, Any]
    pickled: bytes | None = None
    merged_into: "_Group | None" = None

    @property
    def root(self) -> "_Group":
        group = self
        while group.merged_into:
            group = group.merged_into
        return group

    def absorb(self, other: "_Group") -> None:
        self.values |= other.values
        self.pickled, other.merged_into = None, self


def save(variables: Mapping[Place, Any], anchors: Mapping[object, Any]) -> tuple[list[bytes], dict[Place, str]]:
    """The files of a checkpoint, its index first; and why each variable that is left out is."""
    sys.modules["__main__"] = ModuleType("__main__")  # Nothing of a cell's may be saved as a mere name.
    keys = {id(value): key for key, value in anchors.items()}
    index: list[tuple[list[Place], bytes | int]] = []
    files: list[bytes] = []
    unsaved: dict[Place, str] = {}
    with collector_paused():
        groups, shared = _groups(variables, keys, unsaved)
        for group in groups:
            try:
                pickled = group.pickled or _dump(group.values, keys, shared)[0]
            except Exception as error:
                unsaved |= dict.fromkeys(group.values, _reason(error))
                continue
            if len(pickled) > _LARGEST_IN_INDEX:
                files.append(pickled)
            index.append((list(group.values), len(files) if len(pickled) > _LARGEST_IN_INDEX else pickled))
    return [pickle.dumps(index), *files], unsaved


def load(files: Sequence[memoryview], anchor: Callable[[Any], Any]) -> tuple[dict[Place, Any], dict[Place, str]]:
    """The variables, and why each one that is missing is. A damaged file comes empty."""
    variables: dict[Place, Any] = {}
    lost: dict[Place, str] = {}
    pickling.find_anchor.set(anchor)
    for places, content in pickle.loads(files[0]):
        if not (pickled := files[content] if isinstance(content, int) else content):
            lost |= dict.fromkeys(places, "its file in the checkpoint is damaged")
            continue
        try:
            with collector_paused():
                variables |= pickle.loads(pickled)
        except Exception as error:
            lost |= dict.fromkeys(places, _reason(error))
    return variables, lost


def _groups(
    variables: Mapping[Place, Any], keys: Mapping[int, object], unsaved: dict[Place, str]
) -> tuple[list[_Group], dict[int, Memory]]:
    """The variables to pickle together, and the memory that arrays share, by its owner's id."""
    aliases: defaultdict[int, dict[Place, Any]] = defaultdict(dict)
    for place, value in variables.items():
        aliases[id(value)][place] = value
    groups: list[_Group] = []
    owners: dict[int, _Group] = {}
    memories: dict[int, Memory] = {}
    users: defaultdict[int, list[tuple[Place, _Group]]] = defaultdict(list)
    alive: list[object] = []  # Or a temporary object's id could come up again.
    for values in aliases.values():
        try:
            pickled, pickler = _dump(values, keys)
        except Exception as error:
            unsaved |= dict.fromkeys(values, _reason(error))
            continue
        groups.append(group := _Group(values, pickled))
        alive.append(held := _with_identity(pickler))
        ids = set(map(id, held)).difference(keys)
        for other in dict.fromkeys(owners[key].root for key in ids & owners.keys()):
            group.absorb(other)
        owners |= dict.fromkeys(ids, group)
        for key, memory in pickler.memories.items():
            memories.setdefault(key, Memory(memory.owner)).add(memory)
            users[key].append((next(iter(values)), group))
    shared = {}
    for key, memory in memories.items():
        sharers = [group for _, group in users[key]]
        if isinstance(memory.owner, PLAIN_BUFFERS) and key in owners:
            sharers.append(owners[key])
        elif not memory.is_overlapped:
            continue
        if memory.can_be_saved:
            shared[key] = memory
            _merge(sharers)
        else:
            for (scope, name), _ in users[key]:
                unsaved[scope, f"the link between {name} and the arrays that share its memory"] = "it is now a copy"
    return [group for group in groups if not group.merged_into], shared


def _merge(groups: Sequence[_Group]) -> None:
    first, *others = dict.fromkeys(group.root for group in groups)
    first.pickled = None  # Even if it is alone: its arrays were pickled as copies.
    for other in others:
        first.absorb(other)


def _dump(
    values: Mapping[Place, Any], keys: Mapping[int, object], shared: Container[int] = ()
) -> tuple[bytes, pickling.Pickler]:
    buffer = pickling.LimitedBuffer(variables=len(set(map(id, values.values()))))
    pickler = pickling.Pickler(buffer, keys, shared)
    pickler.dump({place: pickling.stand_in(value, keys) for place, value in values.items()})
    return buffer.getvalue(), pickler


def _with_identity(pickler: pickling.Pickler) -> list[Any]:
    """What it pickled, less values such as texts and dates, and what an import gives again. There may be millions."""
    objects = list(map(itemgetter(1), pickler.memo.copy().values()))
    kinds = list(map(type, objects))
    code = {kind for kind in set(kinds) if issubclass(kind, type | FunctionType | BuiltinFunctionType | ModuleType)}
    data = set(filter(_may_change, set(kinds) - code))
    of_cells = (
        each
        for each in compress(objects, map(code.__contains__, kinds))
        if getattr(each, "__module__", "") == "__main__"
    )
    return [*compress(objects, map(data.__contains__, kinds)), *of_cells]


def _may_change(kind: Any) -> bool:
    return kind.__hash__ in (None, object.__hash__) or kind.__module__ == "__main__"


def _reason(error: Exception) -> str:
    return one_line(str(error) if isinstance(error, TypeError | pickling.TooLarge) else summary(error), 120)
