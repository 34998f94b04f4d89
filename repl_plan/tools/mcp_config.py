"""Reading an `mcpServers` file."""

import json
import os
import re
from typing import Any

from repl_plan._util.files import read_text
from repl_plan.errors import UsageError

_KINDS = {"command": str, "args": list, "env": dict, "cwd": str, "url": str, "headers": dict, "type": str}
_KIND_NAMES = {str: "a string", list: "a list", dict: "an object"}
_VARIABLE = re.compile(r"\$\{(\w+)\}")


def read_config(path: str) -> dict[str, dict[str, Any]]:
    """The settings of each server that is not disabled."""
    try:
        config = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}, line {error.lineno}: {error.msg}") from None
    servers = config.get("mcpServers") if isinstance(config, dict) else None
    if not isinstance(servers, dict):
        raise UsageError(f'{path} has no "mcpServers" object')
    return {
        name: _checked(server, f"{path}: the server {name!r}")
        for name, server in servers.items()
        if not (isinstance(server, dict) and server.get("disabled"))
    }


def _checked(server: object, place: str) -> dict[str, Any]:
    if not isinstance(server, dict) or not (server.get("command") or server.get("url")):
        raise UsageError(f'{place} needs a "command" or a "url"')
    settings = {key: server[key] for key in _KINDS if server.get(key) is not None}
    for key, value in settings.items():
        if not isinstance(value, _KINDS[key]):
            raise UsageError(f'{place} needs {_KIND_NAMES[_KINDS[key]]} as its "{key}"')
    try:
        return {key: _expanded(value) for key, value in settings.items()}
    except KeyError as variable:
        raise UsageError(f"{place} needs the environment variable {variable}") from None


def _expanded(value: object) -> object:
    """Numbers become text, and `${NAME}` its value, so that the file need hold no key."""
    match value:
        case list():
            return [_expanded(item) for item in value]
        case dict():
            return {key: _expanded(item) for key, item in value.items()}
        case str():
            return _VARIABLE.sub(lambda variable: os.environ[variable[1]], value)
    return json.dumps(value)
