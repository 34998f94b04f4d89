"""The user's own defaults. They never come from the working folder, which cells can write."""

import os
import tomllib
from collections.abc import Mapping
from typing import Any

from repl_plan._util import folders
from repl_plan.errors import UsageError
from repl_plan.models.script import ScriptModel
from repl_plan.settings import OF_THE_CHILD_MODEL, Settings, for_another_model


def with_defaults(model: object, settings: Mapping[str, Any]) -> tuple[object, dict[str, Any]]:
    """What is given wins. Another model does not get the address or the price of the file's."""
    defaults = read_config()
    usual = defaults.pop("model", None)
    model = model or os.environ.get("REPL_PLAN_MODEL") or usual
    if usual and model != usual:
        defaults = for_another_model(defaults, usual)
    dropped: list[str] = []
    if isinstance(model, ScriptModel) or str(model).startswith("script:"):  # A test must stay free, and offline.
        dropped += ["max_cost", "child_model", *OF_THE_CHILD_MODEL]
    if "child_model" in defaults and settings.get("child_model", defaults["child_model"]) != defaults["child_model"]:
        dropped += OF_THE_CHILD_MODEL
    return model, {name: value for name, value in defaults.items() if name not in dropped} | dict(settings)


def read_config() -> dict[str, Any]:
    path = folders.config_file()
    try:
        values = {name.replace("-", "_"): value for name, value in tomllib.loads(path.read_text("utf-8-sig")).items()}
        model = values.pop("model", None)
        if not isinstance(model, str | None):
            raise UsageError('model takes a spec, such as "openai:NAME"')
        checked = Settings.from_keywords(values, relative_to=path.parent)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except RecursionError:
        raise UsageError(f"{path}: it is nested too deeply") from None
    except (OSError, ValueError, UsageError) as error:
        raise UsageError(f"{path}: {getattr(error, 'strerror', error)}") from None
    return {name: getattr(checked, name) for name in values} | ({"model": model} if model else {})
