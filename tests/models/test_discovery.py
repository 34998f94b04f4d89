import asyncio
import threading

import pytest

from repl_plan.models import discovery
from tests.fake_openai import Response, in_turn

PROPS = {"default_generation_settings": {"n_ctx": 9000}, "modalities": {"vision": False}}


def page(body):
    return lambda: Response(200, body)


@pytest.mark.parametrize(
    ("path", "body", "stated", "expected"),
    [
        ("/props", PROPS, None, (9000, False)),
        ("/props", PROPS, 999, (999, True)),
        ("/v1/models", {"data": [{"id": "other"}, {"id": "fake", "max_model_len": 7000}]}, None, (7000, True)),
    ],
)
async def test_the_server_is_asked(connect, notices, path, body, stated, expected):
    model, server = connect(in_turn("ok"), context=stated)
    server.pages[path] = page(body)
    await model.start()
    assert (model.context, model.sees_images, notices) == (*expected, [])


@pytest.mark.parametrize("spec", ["ollama:tiny", "openai:tiny"])
async def test_ollama_loads_the_model_to_tell_its_context(connect, spec):
    model, server = connect(in_turn("ok"), spec)
    loaded = []
    server.pages = {
        "/api/ps": page({"models": loaded}),
        "/api/show": page({"capabilities": ["completion"], "model_info": {"llama.context_length": 131072}}),
        "/api/generate": lambda: loaded.append({"name": "tiny:latest", "context_length": 2048}) or Response(200, {}),
    }
    await model.start()
    assert (model.context, model.sees_images) == (2048, False)


@pytest.mark.parametrize("body", ["<html>", [1], {"data": 3, "default_generation_settings": {"n_ctx": "x"}}, None])
async def test_rubbish_or_silence_gives_the_default_and_one_notice(connect, notices, monkeypatch, body):
    model, server = connect(in_turn("ok"), "openai:gpt-5")
    finished = threading.Event()
    if body is None:
        monkeypatch.setattr(discovery, "SECONDS_TO_ANSWER", 0.05)
    answer = page(body) if body else lambda: finished.wait() and Response(200, {})
    server.pages = dict.fromkeys(["/props", "/v1/models", "/api/ps"], answer)
    await asyncio.gather(model.start(), model.start())
    finished.set()
    assert (model.context, model.sees_images, server.requests) == (4096, True, [])
    assert ["--context" in notice for notice in notices] == [True]
