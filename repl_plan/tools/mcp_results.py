"""What an MCP server says, in a call's result or in its log."""

import re
from typing import Any

from repl_plan.tools.schemas import Schema, type_text
from repl_plan.values.tags import Tagged

_THROWN_IN_NODE = re.compile(r"^ *\^+\n+(.+)", re.M)
_FROM_NPM = re.compile(r"^npm (?:error|ERR!) (?!code |syscall |errno |path )(.*[a-z].*)", re.M)
_NO_MESSAGE = re.compile(r"[\W\d]*$|\s+at |\s+\w+: |Node\.js v\d")
"""A stack's frames, the fields of an error, and Node's last word."""


class McpToolError(Exception):
    """The server says that the call failed."""


def value_of(result: Any) -> Any:
    """The structured result, or else the text. With images, sounds or files, it is a list that ends with those."""
    text = "\n".join(each for each in map(_text, result.content) if each is not None)
    if result.is_error:
        raise McpToolError(text or result.structured_content or "it gave no reason")
    files = list(filter(None, map(_file, result.content)))
    if (structured := result.structured_content) is None:
        parts = [text, *files] if text or not files else files
    else:
        links = [str(part.uri) for part in result.content if part.type == "resource_link"]
        value = structured["result"] if _is_wrapped(structured) else structured
        parts = [value, *(link for link in links if link not in str(structured)), *files]
    return parts if len(parts) > 1 else parts[0]


def result_type(schema: Schema) -> str:
    return type_text(schema, "result") if _is_wrapped(schema.get("properties")) else type_text(schema)


def cause_in(log: str) -> str | None:
    """Why a server stopped. Python says so in its last line, and Node above a stack."""
    if "\nNode.js v" in log and (thrown := _THROWN_IN_NODE.findall(log)):
        return str(thrown[-1])
    if from_npm := _FROM_NPM.search(log):
        return from_npm[1]
    return next((line for line in reversed(log.splitlines()) if not _NO_MESSAGE.match(line)), None)


def _is_wrapped(fields: object) -> bool:
    """A server must wrap a value that is not an object."""
    return isinstance(fields, dict) and fields.keys() == {"result"}


def _text(part: Any) -> str | None:
    return str(part.uri) if part.type == "resource_link" else getattr(getattr(part, "resource", part), "text", None)


def _file(part: Any) -> Tagged | None:
    content = getattr(part, "resource", part)
    if (data := getattr(content, "data", getattr(content, "blob", None))) is None:
        return None
    return Tagged("image" if (content.mime_type or "").startswith("image/") else "bytes", data)
