"""The user's own defaults. They never come from the working folder, which cells can write."""

import os
import tomllib
from collections.abc import Mapping
from typing import Any

from repl_plan._util import folders
from repl_plan.errors import UsageError
from repl_plan.settings import OF_THE_CHILD_MODEL, OF_THE_MODEL, Settings


def with_defaults(model: object, settings: Mapping[str, Any]) -> tuple[object, dict[str, Any]]:
    """What is given wins. Another model does not get the address or the price of the file's."""
    defaults = read_config()
    usual = defaults.pop("model", None)
    model = model or os.environ.get("REPL_PLAN_MODEL") or usual
    usual_child = defaults.get("child_model")
    dropped = OF_THE_MODEL if usual and model != usual else ()
    dropped += OF_THE_CHILD_MODEL if settings.get("child_model", usual_child) != usual_child else ()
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
    except (OSError, ValueError, UsageError) as error:
        raise UsageError(f"{path}: {getattr(error, 'strerror', error)}") from None
    return {name: getattr(checked, name) for name in values} | ({"model": model} if model else {})
