"""Reading a file of MCP servers, as Claude, Cursor and VS Code write it."""

import io
import json
import os
import re
from pathlib import Path
from typing import Any

from repl_plan._util.files import read_text
from repl_plan._util.folders import absolute
from repl_plan._util.importing import import_extra
from repl_plan.errors import UsageError

_KINDS = {
    **dict.fromkeys(("command", "cwd", "envFile", "url", "type"), str),
    **{"args": list, "env": dict, "headers": dict},
}
_KIND_NAMES = {str: "a string", list: "a list", dict: "an object"}
_VARIABLE = re.compile(r"\$\{(?:(env|input|config|command):([\w.-]+?)|([^\W\d]\w*|/))(?::-([^}]*))?\}")
_EDITORS_FOLDERS = (".vscode", ".cursor")


def read_config(path: str) -> dict[str, dict[str, Any]]:
    """The settings of each server that is not disabled."""
    match config := _parsed(path):
        case {"mcpServers": dict(servers)} | {"servers": dict(servers)} | {"mcp": {"servers": dict(servers)}}:
            variables = _Variables(absolute(path), config.get("mcp", config) if "servers" not in config else config)
        case _:
            raise UsageError(f'{path} has no "mcpServers" or "servers" object')
    settings = {}
    for name, server in servers.items():
        try:
            if not (isinstance(server, dict) and server.get("disabled")):
                settings[name] = _with_env_file(variables.expanded(_checked(server)))
        except UsageError as problem:
            raise UsageError(f"{path}: the server {name!r} {problem}") from None
    return settings


def _parsed(path: str) -> Any:
    text = read_text(path)
    try:
        try:
            return json.loads(text)  # Far quicker than the reader that allows comments.
        except json.JSONDecodeError:
            return import_extra("json5", extra="mcp").loads(text)
    except RecursionError:
        raise UsageError(f"{path} is nested too deeply") from None
    except ValueError as error:
        raise UsageError(f"{path}, " + re.sub(r"^<string>:(\d+)", r"line \1:", str(error))) from None


def _checked(server: object) -> dict[str, Any]:
    if not isinstance(server, dict) or not (server.get("command") or server.get("url")):
        raise UsageError('needs a "command" or a "url"')
    settings = {key: server[key] for key in _KINDS if server.get(key) is not None}
    for key, value in settings.items():
        if not isinstance(value, _KINDS[key]):
            raise UsageError(f'needs {_KIND_NAMES[_KINDS[key]]} as its "{key}"')
    return settings


def _with_env_file(settings: dict[str, Any]) -> dict[str, Any]:
    if "envFile" not in settings:
        return settings
    dotenv = import_extra("dotenv", extra="mcp")
    stored = dotenv.dotenv_values(stream=io.StringIO(read_text(settings["envFile"])), interpolate=False)
    return settings | {"env": {key: each for key, each in stored.items() if each is not None} | settings.get("env", {})}


class _Variables:
    """What each `${...}` stands for, so that the file need hold no key."""

    def __init__(self, path: Path, config: object) -> None:
        is_a_projects = path.parent.name in _EDITORS_FOLDERS and path.parent.parent != Path.home()
        workspace = path.parent.parent if is_a_projects else Path.cwd()
        self._editors = {
            "workspaceFolder": str(workspace),
            "workspaceFolderBasename": workspace.name,
            "userHome": str(Path.home()),
            **dict.fromkeys(("pathSeparator", "/"), os.sep),
        }
        inputs = config.get("inputs") if isinstance(config, dict) else None
        self._inputs = [each for each in inputs if isinstance(each, dict)] if isinstance(inputs, list) else []

    def expanded(self, value: Any) -> Any:
        """Numbers become text too."""
        match value:
            case list():
                return [self.expanded(item) for item in value]
            case dict():
                return {key: self.expanded(item) for key, item in value.items() if item is not None}
            case str():
                return _VARIABLE.sub(self._value, value)
        return json.dumps(value)

    def _value(self, variable: re.Match[str]) -> str:
        source, name, default = variable[1], variable[2] or variable[3], variable[4]
        if source in ("config", "command"):
            raise UsageError(f"uses {variable[0]}, which only the editor knows: write the value, or ${{env:NAME}}")
        if source is None and name in self._editors:
            return self._editors[name]
        if source == "input":  # The editor would ask for it.
            default = next((each.get("default") for each in self._inputs if each.get("id") == name), None)
            name = re.sub(r"\W", "_", name).upper()
        if name not in os.environ and default is None:
            raise UsageError(f"needs the environment variable {name!r}" + f", for {variable[0]}" * (source == "input"))
        return os.environ.get(name) or str(default or "")
