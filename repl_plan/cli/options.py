"""Flags that several commands share."""

import json
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import click

from repl_plan.errors import UsageError
from repl_plan.files import read_text
from repl_plan.settings import EnvSpec, Settings, flag

Command = TypeVar("Command", bound=Callable[..., Any])


def _all_of(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _setting_options() -> Iterable[Callable[[Any], Any]]:
    for setting in fields(Settings):
        kind, text = setting.metadata["kind"], setting.metadata["help"]
        if kind is bool:
            yield click.option(flag(setting.name), is_flag=True, default=None, help=text)
        else:
            default = "" if setting.default is None else f"  [default: {setting.default:g}]"
            yield click.option(
                flag(setting.name), type=kind, metavar="TEXT" if kind is str else "N", help=text + default
            )


run_options = _all_of(
    click.option("--model", metavar="SPEC", help="openai:NAME, langchain:PROVIDER:NAME, local[:ID] or script:FILE."),
    *_setting_options(),
)
input_options = _all_of(
    click.option("--input", "inputs", multiple=True, metavar="NAME=FILE", help="Bind a file's text to a variable."),
    click.option("--encoding", metavar="NAME", help="The input files' encoding.  [default: detected]"),
)
env_options = _all_of(
    click.option("--data", metavar="PATH", help="The environment's data."),
    click.option("--env-option", "env_settings", multiple=True, metavar="KEY=VALUE", help="An environment's setting."),
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def read_inputs(bindings: Iterable[str], encoding: str | None) -> dict[str, str]:
    return {name: read_text(file, encoding) for name, file in _pairs("--input", "NAME=FILE", bindings).items()}


def env_spec(name: str | None, data: str | None, settings: tuple[str, ...]) -> EnvSpec | None:
    if name is None:
        if data or settings:
            raise UsageError("--data and --env-option need --env")
        return None
    options = {key: _json_or_text(value) for key, value in _pairs("--env-option", "KEY=VALUE", settings).items()}
    return EnvSpec(name, str(Path(data).expanduser().resolve()) if data else None, options)


def _pairs(option: str, form: str, bindings: Iterable[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for binding in bindings:
        name, _, value = binding.partition("=")
        if not (name and value):
            raise UsageError(f"{option} takes {form}, not {binding!r}")
        if name in pairs:
            raise UsageError(f"{option} gives {name!r} twice")
        pairs[name] = value
    return pairs


def _json_or_text(value: str) -> Any:
    try:
        return json.loads(value)
    except ValueError:
        return value
