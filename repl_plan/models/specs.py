"""From what the user names to a `Model`. Nothing here is slow: adapters do their setup in `start`."""

import os
from collections.abc import Callable

from repl_plan.chat import Model
from repl_plan.errors import UsageError
from repl_plan.models.script import ScriptModel

DEFAULT_OPENAI_MODEL = "gpt-5-mini"
_SPEC_FORMS = "openai:NAME, langchain:PROVIDER:NAME, local, local:HUB_ID_OR_FOLDER or script:FILE"


def load_model(
    model: str | object | None,
    *,
    base_url: str | None = None,
    context: int | None = None,
    notify: Callable[[str], None],
) -> Model:
    """The model for a spec, a LangChain chat model, a `Model`, or None for the default."""
    if isinstance(model, Model):
        return model
    spec = str(model or os.environ.get("REPL_PLAN_MODEL") or "local")
    match spec.partition(":"):
        case "script", _, path if path:
            return ScriptModel.from_file(path, context=context)
    raise UsageError(f"unknown model {spec!r}; use {_SPEC_FORMS}")
