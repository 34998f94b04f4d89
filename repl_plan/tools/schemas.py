"""A tool that a JSON schema describes, as LangChain's and MCP's are, called like a Python function."""

import keyword
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from repl_plan.runtime.toolbox import Constructor

Schema = Mapping[str, Any]

_TYPES = {
    "string": "str",
    "integer": "int",
    "number": "float",
    "boolean": "bool",
    "array": "list",
    "object": "dict",
    "null": "None",
}
_DEEPEST_TYPE = 5  # A schema may refer to itself.


class SchemaTool:
    constructors: Sequence[Constructor] = ()
    """Its signature shows an object as the dict that it takes."""

    def __init__(
        self,
        name: str,
        description: str,
        schema: Schema,
        invoke: Callable[[dict[str, Any]], Awaitable[Any]],
        returns: str | None = None,
        *,
        is_destructive: bool = False,
    ) -> None:
        self.is_destructive = is_destructive
        properties, required = _properties(schema), schema.get("required") or ()
        ordered = sorted(properties, key=lambda key: key not in required)
        parameters = (_parameter(key, properties[key], schema, is_required=key in required) for key in ordered)
        notes = (f"{identifier(key)}: {text}" for key in ordered if (text := properties[key].get("description")))
        self.name = identifier(name)
        self.description = "\n".join([description, *notes])
        self.signature = f"({', '.join(parameters)})" + (f" -> {returns}" if returns else "")
        self._keys = {identifier(key): key for key in ordered}
        self._omitted_if_none = {key for key in ordered if key not in required and "default" not in properties[key]}
        self._invoke = invoke

    async def call(self, args: list[Any], kwargs: dict[str, Any]) -> Any:
        by_position = dict(zip(self._keys.values(), args, strict=False))
        by_name = {self._keys.get(name, name): value for name, value in kwargs.items()}
        if len(args) > len(self._keys) or by_position.keys() & by_name.keys():
            raise TypeError(f"it takes {self.signature}")
        given = (by_position | by_name).items()
        arguments = {key: value for key, value in given if value is not None or key not in self._omitted_if_none}
        return await self._invoke(arguments)


def identifier(name: str) -> str:
    """Such as `get_weather` for `get-weather`."""
    name = re.sub(r"\W|^(?=\d)", "_", name)
    return f"{name}_" if keyword.iskeyword(name) else name


def _properties(schema: Schema) -> dict[str, Schema]:
    return {key: each if isinstance(each, dict) else {} for key, each in (schema.get("properties") or {}).items()}


def _parameter(name: str, schema: Schema, root: Schema, *, is_required: bool) -> str:
    kind = _type(schema, root, _DEEPEST_TYPE)
    default = "" if is_required else f" = {schema.get('default')!r}"
    return identifier(name) + ("" if kind == "Any" else f": {kind}") + default


def type_text(schema: Schema, field: str | None = None) -> str:
    """Much as Python writes a type: that of the whole, or of one field."""
    return _type(schema if field is None else _properties(schema)[field], schema, _DEEPEST_TYPE)


def _type(schema: object, root: Schema, depth: int) -> str:
    def inner(part: object) -> str:
        return _type(part, root, depth - 1)

    match schema if depth else None:
        case {"$ref": str(reference)}:
            return inner(_referred(reference, root))
        case {"allOf": [only]}:
            return inner(only)
        case {"const": value}:
            return repr(value)
        case {"enum": list(values)}:
            return " | ".join(map(repr, values))
        case {"anyOf": list(options)} | {"oneOf": list(options)}:
            return " | ".join(map(inner, options))
        case {"type": list(kinds), **rest}:
            return " | ".join("None" if kind == "null" else inner(rest | {"type": kind}) for kind in kinds)
        case {"prefixItems": list(items)} | {"items": list(items)}:
            return f"[{', '.join(map(inner, items))}]"
        case {"items": dict(items)} if items:
            return f"list[{inner(items)}]"
        case {"properties": dict(fields)} if fields:
            return "{" + ", ".join(f"{key!r}: {inner(field)}" for key, field in fields.items()) + "}"
        case {"additionalProperties": dict(values)} if values:
            return f"dict[str, {inner(values)}]"
        case {"type": "string", "format": str(form)}:
            return f"str ({form})"
        case {"type": str(kind)} if kind in _TYPES:
            return _TYPES[kind]
    return "Any"


def _referred(reference: str, root: Schema) -> object:
    """Such as `#/$defs/Order`, `#/definitions/Order` or `#/properties/from`."""
    part: object = root if reference.startswith("#") else None
    for key in reference.split("/")[1:]:
        part = part.get(key) if isinstance(part, Mapping) else None
    return part
