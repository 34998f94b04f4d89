"""A Python function as a tool."""

import inspect
import re
from collections.abc import Callable, Collection, Sequence, Set
from enum import Enum
from typing import Any

from repl_plan._util.concurrency import call_off_loop
from repl_plan._util.kinds import is_table
from repl_plan.runtime.toolbox import Constructor
from repl_plan.tools.annotations import arrives_as, classes_in, fields_of, resolved, takes_list
from repl_plan.values import frames
from repl_plan.values.encoding import encode_plain, in_order

_LONGEST_DEFAULT = 20
_MODULE_PREFIX = re.compile(r"(?:[\w<>]+\.)+(?=[^\W\d])")


class FunctionTool:
    def __init__(self, function: Callable[..., Any], name: str | None = None) -> None:
        named: Any = getattr(function, "func", function)  # A `partial` has no name or text of its own.
        self._function = function
        self._fixed: Collection[str] = getattr(function, "keywords", ())
        """What a `partial` binds is often a key or a boundary: the model may neither see nor change it."""
        self.name: str = name or getattr(function, "__name__", "") or getattr(named, "__name__", type(named).__name__)
        self.description = inspect.getdoc(named) or ""
        try:
            signature = inspect.signature(function)
        except ValueError:  # Some builtins have none.
            self.signature, parameters = "(...)", []
        else:
            parameters = [each for each in signature.parameters.values() if each.name not in self._fixed]
            self.signature = _parameters_text(parameters) + _result_text(signature.return_annotation, named)
        hints = {each.name: resolved(each.annotation, named) for each in parameters}
        self.constructors: Sequence[Constructor] = list(map(_constructor, classes_in(hints.values())))
        self._positional = [each.name for each in parameters if each.kind < each.VAR_POSITIONAL]
        self._lists = {name for name, hint in hints.items() if takes_list(hint)}

    async def call(self, args: list[Any], kwargs: dict[str, Any]) -> Any:
        if any(name in self._fixed for name in kwargs):
            raise TypeError(f"it takes {self.signature}")
        args = [*map(self._fitted, self._positional, args), *args[len(self._positional) :]]
        kwargs = {name: self._fitted(name, value) for name, value in kwargs.items()}
        return await call_off_loop(self._function, *args, **kwargs)

    def _fitted(self, parameter: str, value: Any) -> Any:
        """A tool that asks for a list may count on one."""
        if parameter not in self._lists:
            return value
        if isinstance(value, tuple | Set):
            return in_order(value) if isinstance(value, Set) else list(value)
        if is_table(value) and value.ndim > 1:
            return frames.as_plain(value)
        return value.tolist() if hasattr(value, "tolist") else value


def _constructor(kind: type) -> Constructor:
    name = re.sub(r"\[.*", "", kind.__name__)  # A generic model's name holds its arguments.
    if issubclass(kind, Enum):
        members = {key: encode_plain(member.value) for key, member in kind.__members__.items()}
        return Constructor(kind, name, "", f"an enum of {', '.join(f'{name}.{key}' for key in members)}", members)
    fields = fields_of(kind)
    about = "" if (kind.__doc__ or "").startswith(f"{name}(") else kind.__doc__ or ""  # A dataclass makes one up.
    described = getattr(kind, "__pydantic_fields__", {}).items()
    notes = (f"{field.alias or key}: {field.description}" for key, field in described if field.description)
    description = "\n".join([about, *notes]).strip()
    return Constructor(kind, name, _parameters_text(fields), description, [each.name for each in fields])


class _Verbatim(str):
    """`inspect` shows the `repr` of annotations and defaults."""

    __repr__ = str.__str__


def _parameters_text(parameters: list[inspect.Parameter]) -> str:
    shown = [
        each.replace(annotation=_annotation(each.annotation), default=_default(each.default)) for each in parameters
    ]
    return str(inspect.Signature(shown, __validate_parameters__=False))


def _result_text(annotation: object, owner: object) -> str:
    return "" if annotation is inspect.Signature.empty else f" -> {arrives_as(resolved(annotation, owner))}"


def _annotation(annotation: object) -> object:
    if annotation is inspect.Parameter.empty:
        return annotation
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    return _Verbatim(text if "Literal[" in text else _MODULE_PREFIX.sub("", text))


def _default(default: object) -> object:
    """A long text or an object may be a key, or hold one."""
    if isinstance(default, Enum):
        return _Verbatim(f"{type(default).__name__}.{default.name}")
    is_plain = isinstance(default, str | int | float | None) and len(str(default)) <= _LONGEST_DEFAULT
    return default if is_plain or default is inspect.Parameter.empty else _Verbatim("...")
