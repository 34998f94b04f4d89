"""A tool that a JSON schema describes, as LangChain's and MCP's are, called like a Python function."""

import keyword
import re
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from repl_plan.tools.values import to_json

_TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "array": "list", "object": "dict"}


class SchemaTool:
    def __init__(
        self, name: str, description: str, schema: Mapping[str, Any], invoke: Callable[[dict[str, Any]], Awaitable[Any]]
    ) -> None:
        properties, required = schema.get("properties", {}), schema.get("required", ())
        ordered = sorted(properties, key=lambda key: key not in required)
        self.name = identifier(name)
        self.description = description
        self.signature = f"({', '.join(_parameter(key, properties[key], key in required) for key in ordered)})"
        self._keys = {identifier(key): key for key in ordered}
        self._invoke = invoke

    async def call(self, args: list[Any], kwargs: dict[str, Any]) -> Any:
        by_position = dict(zip(self._keys.values(), args, strict=False))
        by_name = {self._keys.get(name, name): value for name, value in kwargs.items()}
        if len(args) > len(self._keys) or by_position.keys() & by_name.keys():
            raise TypeError(f"it takes {self.signature}")
        return to_json(await self._invoke(by_position | by_name))


def from_langchain(tool: Any) -> SchemaTool:
    schema = tool.tool_call_schema
    return SchemaTool(
        tool.name, tool.description, schema if isinstance(schema, dict) else schema.model_json_schema(), tool.ainvoke
    )


def identifier(name: str) -> str:
    """Such as `get_weather` for `get-weather`."""
    name = re.sub(r"\W|^(?=\d)", "_", name)
    return f"{name}_" if keyword.iskeyword(name) else name


def _parameter(name: str, schema: Any, required: bool) -> str:
    schema = schema if isinstance(schema, dict) else {}
    kind = " | ".join(map(repr, schema.get("enum", ()))) or _TYPES.get(str(schema.get("type")))
    return identifier(name) + (f": {kind}" if kind else "") + ("" if required else f" = {schema.get('default')!r}")
