"""Stand-ins for the classes that tools take. The host makes the real object when one reaches its tool."""

from enum import Enum
from types import SimpleNamespace
from typing import Any, ClassVar

from repl_plan.kernel.protocol import Members


class Record(SimpleNamespace):
    """It has only the fields that it was given: the defaults stay on the host."""

    __match_args__: ClassVar[tuple[str, ...]] = ()

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        names = self.__match_args__
        if len(args) > len(names) or not kwargs.keys() <= set(names[len(args) :]):
            raise TypeError(f"{type(self).__name__}() takes these fields, each once: {', '.join(names)}")
        super().__init__(**dict(zip(names, args, strict=False)), **kwargs)


class Choice(Enum):
    """The base of a tool's enums."""


def constructor(name: str, members: Members) -> Any:
    if isinstance(members, dict):
        return Choice(name, members, module="__main__")  # type: ignore[call-arg]
    return type(name, (Record,), {"__match_args__": tuple(members), "__module__": "__main__"})
