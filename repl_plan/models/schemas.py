"""A request's schema in the form that hosted models take: an object, with every field required and no others."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from repl_plan.chat import Reply, Request, Schema

_WRAPPER = "answer"


def response_format(request: Request) -> dict[str, Any] | None:
    """None if that form cannot say the same."""
    if (schema := request.schema) is None:
        return None
    if _is_wrapped(schema):
        inner = {name: part for name, part in schema.items() if name != "$defs"}
        schema = {"type": "object", "properties": {_WRAPPER: inner}} | {"$defs": schema.get("$defs", {})}
    try:
        return {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": _strict(schema)}}
    except ValueError:
        return None


def unwrapped(reply: Reply, request: Request) -> Reply:
    if request.schema and _is_wrapped(request.schema):
        with suppress(ValueError, RecursionError):
            if isinstance(said := json.loads(reply.text), dict) and said.keys() == {_WRAPPER}:
                return replace(reply, text=json.dumps(said[_WRAPPER], ensure_ascii=False))
    return reply


def _is_wrapped(schema: Schema) -> bool:
    return schema.get("type") != "object"


def _strict(schema: Schema) -> Schema:
    is_open_object = schema.get("type") == "object" and "properties" not in schema
    if is_open_object or "prefixItems" in schema or schema.keys().isdisjoint({"type", "anyOf", "$ref"}):
        raise ValueError
    strict = {name: part for name, part in schema.items() if name not in ("default", "title") and part != {}}
    for name in strict.keys() & {"properties", "$defs"}:
        strict[name] = {key: _strict(part) for key, part in schema[name].items()}
    if "anyOf" in schema:
        strict["anyOf"] = [_strict(part) for part in schema["anyOf"]]
    if "items" in schema:
        strict["items"] = _strict(schema["items"])
    return strict | (
        {"required": list(schema["properties"]), "additionalProperties": False} if "properties" in schema else {}
    )
