import os
from contextlib import AsyncExitStack

import pytest

from repl_plan.models import pacing, retry
from repl_plan.models.specs import load_model
from tests.fake_openai import FakeOpenAI


@pytest.fixture(autouse=True)
def no_ambient_model(monkeypatch: pytest.MonkeyPatch) -> None:
    for name in list(os.environ):
        if (
            name.startswith(("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "OPENROUTER_", "OLLAMA_"))
            or name == "REPL_PLAN_MODEL"
        ):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(retry, "FIRST_WAIT", 0)
    monkeypatch.setattr(pacing, "_FIRST_INTERVAL", 0.001)


@pytest.fixture
def notices():
    return []


@pytest.fixture
async def connect(notices):
    async with AsyncExitStack() as stack:

        def connect(handler, spec="openai:fake", url=lambda url: url, **settings):
            server = stack.enter_context(FakeOpenAI(handler))
            address = server.url.removesuffix("/v1") if spec.startswith(("anthropic:", "gemini:")) else server.url
            model = load_model(spec, base_url=url(address), notify=notices.append, **settings)
            stack.push_async_callback(model.close)
            return model, server

        yield connect


@pytest.fixture(params=[None, lambda text: None], ids=["whole", "streamed"])
def on_text(request):
    return request.param
