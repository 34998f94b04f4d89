import json
import socket
import subprocess
import sys

import pytest

import repl_plan
from repl_plan import ScriptModel
from repl_plan.chat import Reply
from repl_plan.errors import UsageError
from repl_plan.models.specs import DEFAULT_OPENAI_MODEL, load_model

URL = "http://127.0.0.1:1/v1"


@pytest.mark.parametrize("spec", ["openai:qwen3:8b", "langchain:ollama:qwen3:8b", "local:someone/model"])
def test_a_name_is_its_spec(spec):
    assert load_model(spec, base_url=URL, notify=print).name == spec


@pytest.mark.parametrize("spec", ["", "gpt-4o", "openai", "openai:", "langchain:openai", "script:", 3])
def test_unknown_specs_list_the_known_forms(spec):
    with pytest.raises(UsageError, match=r"openai:NAME|is a spec"):
        load_model(spec, notify=print)


def test_the_default_follows_the_environment(monkeypatch, usual_model):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up-key")
    assert load_model(None, notify=print).name == "local:HuggingFaceTB/SmolLM3-3B"
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    assert load_model(None, notify=print).name == f"openai:{DEFAULT_OPENAI_MODEL}"
    monkeypatch.setenv("REPL_PLAN_MODEL", "openai:other")
    assert load_model(None, notify=print).name == "openai:other"


def test_a_base_url_is_not_silently_left_for_the_local_model():
    with pytest.raises(UsageError, match="--model openai:NAME"):
        load_model(None, base_url=URL, notify=print)


@pytest.mark.parametrize("kind", ["openai", "anthropic", "gemini", "openrouter"])
def test_a_providers_own_host_needs_its_key(kind):
    with pytest.raises(UsageError, match=f"{kind.upper()}_API_KEY"):
        load_model(f"{kind}:any", notify=print)


@pytest.mark.parametrize("url", ["localhost:11434", "http://", "http://host:port", "http://[", "ftp://host"])
def test_a_malformed_base_url_is_refused(url):
    with pytest.raises(UsageError, match="base URL"):
        load_model("openai:any", base_url=url, notify=print)


@pytest.mark.parametrize(
    ("spec", "context"),
    [("openai:gpt-3.5-turbo", 16_385), ("openai:new", 128_000), ("anthropic:claude-sonnet-5-6", 10**6)],
)
async def test_tables_give_the_context_on_the_providers_own_host(monkeypatch, spec, context):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("nothing may be sent"))
    model = load_model(spec, api_key="made-up-key", notify=pytest.fail)
    await model.start()
    await model.close()
    assert (model.context, model.sees_images) == (context, True)


@pytest.mark.parametrize(
    ("spec", "url", "dollars"),
    [
        # 400 tokens at $3 a million, 500 cached at $0.30, 100 written at $3.75, and 10 of reply at $15.
        ("anthropic:claude-sonnet-4-5", None, 0.001875),
        ("langchain:anthropic:claude-sonnet-4-5", None, 0.001875),
        ("openrouter:anthropic/claude-sonnet-4.5", None, 0.001875),
        ("gemini:gemini-2.5-flash", None, 0.00019),
        ("openai:gpt-5", None, 0.0007875),
        ("openai:gpt-5", URL, None),
        ("anthropic:claude-sonnet-4-5", URL, None),
        ("openai:unlisted", None, None),
        ("ollama:qwen3", URL, 0.0),
        ("ollama:gpt-oss:120b-cloud", URL, None),
        ("ollama:qwen3", "http://elsewhere.invalid", None),
        ("local:a/b", None, 0.0),
    ],
)
def test_a_price_is_known_before_any_request(spec, url, dollars):
    model = load_model(spec, base_url=url, api_key="made-up-key", notify=print)
    assert model.cost_of(Reply("", False, 1000, 10, cached_tokens=500, cache_write_tokens=100)) == dollars


def test_a_model_is_used_as_it_is():
    model = ScriptModel({})
    assert load_model(model, notify=print) is model


def test_loading_imports_nothing_heavy():
    code = f"""
import sys
from repl_plan.models.specs import load_model
for spec in "openai:a", "anthropic:a", "gemini:a", "ollama:a", "langchain:a:b", "local:a/b":
    load_model(spec, base_url={URL!r}, notify=print).cost_of(None)
print({{"httpx2", "langchain_core", "mistralrs", "huggingface_hub", "pydantic", "genai_prices"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_run_records_which_model_local_meant_for_its_children(home, usual_model, monkeypatch):
    async def nothing(self):
        pass

    monkeypatch.setattr("repl_plan.models.local.LocalModel.start", nothing)
    result = repl_plan.solve("Say 1.", model=ScriptModel({"main": ["answer(1)"]}), child_model="local")
    with (home / "runs" / result.run / "journal.jsonl").open() as journal:
        assert json.loads(next(journal))["settings"]["child_model"] == "local:HuggingFaceTB/SmolLM3-3B"
