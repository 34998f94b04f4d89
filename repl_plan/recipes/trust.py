"""What a recipe's header asks for. Only the user can grant it, by the same flags or by `--trust`."""

import hashlib
import json
import os
import shlex
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from repl_plan._util import folders
from repl_plan._util.files import write_text
from repl_plan.errors import UsageError
from repl_plan.recipes.recipe import Recipe
from repl_plan.settings import Settings, flag

Confirm = Callable[[str], bool]

_FORMAT_VERSION = 1


def granted(recipe: Recipe, given: Mapping[str, Any], *, trust: bool, confirm: Confirm | None) -> dict[str, Any]:
    """The user's settings, with the recipe's requests. Both may hold `model`. `confirm` asks a person who is there."""
    path = Path(os.path.realpath(folders.absolute(recipe.name)))
    asked, given = _resolved(recipe.header.requests, path.parent), _resolved(given, Path())
    merged = asked | given
    for name in asked.keys() & given.keys():
        if isinstance(asked[name], tuple):
            merged[name] = tuple(dict.fromkeys([*asked[name], *given[name]]))
    wanted = [each for each in _as_flags(merged) if each not in _as_flags(given)]
    trusted = _trusted(path)
    if new := [each for each in wanted if each not in (trusted or ())]:
        if not trust:
            raise UsageError(f"{recipe.name} asks for {' '.join(new)}: read it, then give the same flags, or --trust")
        if trusted is not None and not (
            confirm and confirm(f"{recipe.name} now also asks for {' '.join(new)}. Allow?")
        ):
            advice = "read it, then give the same flags, or --trust at a terminal"
            raise UsageError(f"{recipe.name} asks for more than when it was trusted: {' '.join(new)}; {advice}")
    if trust and (new or trusted is None):  # Even with no requests, or a later one would pass under `--trust`.
        _remember(path, wanted)
    return merged


def _resolved(values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    settings = {name: value for name, value in values.items() if name != "model"}
    checked = Settings.from_keywords({"child_model": "any", **settings}, relative_to=folder)
    return {name: value if name == "model" else getattr(checked, name) for name, value in values.items()}


def _as_flags(settings: Mapping[str, Any]) -> list[str]:
    flags = []
    for name, value in settings.items():
        if value is True:
            flags.append(flag(name))
        elif value:
            items = value if isinstance(value, tuple) else [value]
            flags += [f"{flag(name)} {shlex.quote(str(item))}" for item in items]
    return flags


def _record_of(path: Path) -> Path:
    """In the home, which cells cannot touch."""
    return folders.home() / "trusted" / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:32]}.json"


def _trusted(path: Path) -> list[str] | None:
    """None if that recipe never was. A record that cannot be read grants nothing."""
    if not (record := _record_of(path)).exists():
        return None
    with suppress(OSError, ValueError):
        match json.loads(record.read_bytes()):
            case {"version": version, "flags": [*flags]} if version == _FORMAT_VERSION:
                return flags
    return []


def _remember(path: Path, flags: list[str]) -> None:
    record = _record_of(path)
    with suppress(OSError):  # Writing the file names the cause.
        folders.home().mkdir(mode=0o700, parents=True, exist_ok=True)
        record.parent.mkdir(mode=0o700, exist_ok=True)
    write_text(record, json.dumps({"version": _FORMAT_VERSION, "recipe": str(path), "flags": flags}))
