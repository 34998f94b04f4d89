"""From what the user names to a `Model`. Adapters do their slow setup in `start`."""

import os
from collections.abc import Callable

from repl_plan.chat import Model
from repl_plan.errors import UsageError
from repl_plan.models import built_in, integrations
from repl_plan.models.langchain import LangChainModel
from repl_plan.models.local import LocalModel
from repl_plan.models.openai import OpenAIModel
from repl_plan.models.providers import endpoint
from repl_plan.models.redaction import safe_line
from repl_plan.models.script import ScriptModel

DEFAULT_OPENAI_MODEL = "gpt-5.4-mini"
_SPEC_FORMS = (
    "openai:NAME, anthropic:NAME, gemini:NAME, openrouter:NAME, ollama:NAME, "
    "langchain:PROVIDER:NAME, local, local:HUB_ID_OR_FOLDER or script:FILE"
)


def load_model(
    model: str | object | None,
    *,
    base_url: str | None = None,
    context: int | None = None,
    api_key: str | None = None,
    notify: Callable[[str], None],
) -> Model:
    """The model for a spec, a LangChain chat model, a `Model`, or None for the default.

    An `api_key` of None means the provider's usual variable, and an empty one means that no key is sent.
    """
    if model is None:
        model = default_spec(base_url)
    if not isinstance(model, str):
        return _from_object(model, context, notify)
    kind, _, name = model.partition(":")
    provider, _, provider_model = name.partition(":")
    match kind:
        case "openai" | "openrouter" | "ollama" if name:
            return OpenAIModel(name, endpoint(kind, base_url, api_key), context=context, notify=notify)
        case "anthropic" | "gemini" if name:
            source = integrations.built_in(name, endpoint(kind, base_url, api_key))
            return LangChainModel(source, context=context, notify=notify)
        case "langchain" if provider and provider_model:
            source = integrations.named(provider, provider_model, base_url, api_key)
            return LangChainModel(source, context=context, notify=notify)
        case "local":
            weights = name or built_in.choose(notify)
            return LocalModel(weights, context=context or built_in.CONTEXTS.get(weights), notify=notify)
        case "script" if name:
            return ScriptModel.from_file(name, context=context)
    raise UsageError(f"unknown model '{safe_line(model)}'; use {_SPEC_FORMS}")


def default_spec(base_url: str | None) -> str:
    if spec := os.environ.get("REPL_PLAN_MODEL"):
        return spec
    if os.environ.get("OPENAI_API_KEY", "").strip():
        return f"openai:{DEFAULT_OPENAI_MODEL}"
    if base_url:
        raise UsageError("--base-url needs the name of a model on that server: add --model openai:NAME")
    return "local"


def _from_object(model: object, context: int | None, notify: Callable[[str], None]) -> Model:
    if isinstance(model, Model):
        return model
    from langchain_core.language_models import BaseChatModel  # Whoever has such an object has imported this.

    if isinstance(model, BaseChatModel):
        return LangChainModel(integrations.given(model), context=context, notify=notify)
    raise UsageError(f"a model is a spec, a LangChain chat model or a repl_plan.chat.Model, not {type(model).__name__}")
