import subprocess
import sys

import pytest

from repl_plan import ScriptModel
from repl_plan.errors import UsageError
from repl_plan.models.specs import DEFAULT_LOCAL_MODEL, DEFAULT_OPENAI_MODEL, load_model

URL = "http://127.0.0.1:1/v1"


@pytest.mark.parametrize("spec", ["openai:qwen3:8b", "langchain:ollama:qwen3:8b", "local:someone/model"])
def test_a_name_is_its_spec(spec):
    assert load_model(spec, base_url=URL, notify=print).name == spec


@pytest.mark.parametrize("spec", ["", "gpt-4o", "openai", "openai:", "langchain:openai", "script:", 3])
def test_unknown_specs_list_the_known_forms(spec):
    with pytest.raises(UsageError, match=r"openai:NAME|is a spec"):
        load_model(spec, notify=print)


def test_the_default_follows_the_environment(monkeypatch):
    assert load_model(None, notify=print).name == f"local:{DEFAULT_LOCAL_MODEL}"
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    assert load_model(None, notify=print).name == f"openai:{DEFAULT_OPENAI_MODEL}"
    monkeypatch.setenv("REPL_PLAN_MODEL", "openai:other")
    assert load_model(None, notify=print).name == "openai:other"


def test_a_base_url_is_not_silently_left_for_the_local_model():
    with pytest.raises(UsageError, match="--model openai:NAME"):
        load_model(None, base_url=URL, notify=print)


def test_openai_itself_needs_a_key():
    with pytest.raises(UsageError, match="OPENAI_API_KEY"):
        load_model("openai:any", notify=print)


@pytest.mark.parametrize("url", ["localhost:11434", "http://", "http://host:port", "http://[", "ftp://host"])
def test_a_malformed_base_url_is_refused(url):
    with pytest.raises(UsageError, match="base URL"):
        load_model("openai:any", base_url=url, notify=print)


def test_the_context_is_small_unless_known(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    assert load_model("openai:any", notify=print).context == 128_000
    assert load_model("openai:any", base_url=URL, notify=print).context == 4096
    assert load_model("openai:any", base_url=URL, context=999, notify=print).context == 999


def test_a_model_is_used_as_it_is():
    model = ScriptModel({})
    assert load_model(model, notify=print) is model


def test_loading_imports_nothing_heavy():
    code = f"""
import sys
from repl_plan.models.specs import load_model
for spec in "openai:a", "langchain:a:b", "local":
    load_model(spec, base_url={URL!r}, notify=print)
print({{"openai", "langchain_core", "mistralrs", "huggingface_hub", "pydantic"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
