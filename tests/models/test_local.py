"""The real engine, with the smallest model. The first run downloads and quantises it."""

import asyncio
import json
import signal
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest

from repl_plan.errors import ContextOverflow, ModelError, UsageError
from repl_plan.models import engine, weights
from repl_plan.models.specs import load_model
from tests.models.asking import request

pytest.importorskip("mistralrs")

HUB_ID = "HuggingFaceTB/SmolLM2-135M-Instruct"
COUNT = request("Count: 1, 2, 3, 4, 5, 6, 7. Repeat that.", max_tokens=20)
ENDLESS = request("Write a very long story.", max_tokens=4000)


@pytest.fixture
def model():
    return load_model(f"local:{HUB_ID}", notify=lambda text: None)


def engines(parent):
    children = [child for child in parent.children() if child.status() != psutil.STATUS_ZOMBIE]
    return [child for child in children if "repl_plan.models.engine_main" in child.cmdline()]


async def generating(model):
    """An endless request, once its first token has come."""
    pieces = asyncio.Queue()
    await model.start()
    task = asyncio.create_task(model.complete(replace(ENDLESS, on_text=pieces.put_nowait)))
    await pieces.get()
    return task


async def test_a_reply_is_streamed_counted_and_quiet(model, capfd):
    pieces = []
    reply = await model.complete(replace(COUNT, max_tokens=6, on_text=pieces.append))
    assert len(pieces) > 1
    assert "".join(pieces) == reply.text
    assert (reply.prompt_tokens, reply.completion_tokens, reply.cut_off) == (56, 6, True)
    assert capfd.readouterr() == ("", "")


async def test_a_reply_is_held_to_a_schema(model):
    reply = await model.complete(replace(COUNT, schema={"type": "string", "enum": ["walrus", "quince"]}))
    assert (reply.text.strip(), reply.cut_off) in [('"walrus"', False), ('"quince"', False)]
    assert reply.completion_tokens <= 2


async def test_a_list_has_no_room_for_endless_spaces(model):
    schema = {"type": "array", "items": {"enum": [1, 2]}, "minItems": 3, "maxItems": 3}
    reply = await model.complete(replace(request("Write this JSON, as it is:\n[\n  1,\n  2,\n  1\n]"), schema=schema))
    assert reply.text == json.dumps(json.loads(reply.text))


async def test_a_choice_has_its_probability(model):
    only, either = [await model.complete(replace(COUNT, schema={"enum": each})) for each in ([7], [6, 7])]
    assert only.probability == pytest.approx(1) and 0.5 <= either.probability < 0.999
    assert (await model.complete(COUNT)).probability is None


@pytest.mark.parametrize(
    "choices", [["credit card limit", "credit card fee"], [1, 10], ["été", "éclair"], [True, None]]
)
async def test_a_choice_comes_whole_however_the_choices_begin(model, choices):
    reply = await model.complete(replace(COUNT, schema={"enum": choices}))
    assert json.loads(reply.text) in choices and not reply.cut_off


@pytest.mark.parametrize(
    ("written", "kept"),
    [("true<|end_of_text|>", "true"), ('"<|end_of_text|>"', '"<|end_of_text|>"'), ('{"1": tr', '{"1": tr')],
)
def test_a_special_token_after_a_value_is_left_out(written, kept):
    from repl_plan.models.engine_main import first_json_value

    assert first_json_value(written) == kept


async def test_greedy_replies_agree_and_end_at_a_stop_string(model):
    other = load_model(model.name, notify=print)
    whole, again, stopped = await asyncio.gather(
        model.complete(COUNT), other.complete(COUNT), other.complete(replace(COUNT, stop=[", 3"]))
    )
    assert whole == again
    assert whole.text.startswith(stopped.text + ", 3")
    assert not stopped.cut_off
    assert len(engines(psutil.Process())) == 1


async def test_the_context_is_the_models_own():
    model = load_model(f"local:{HUB_ID}", context=100_000, notify=print)
    await model.start()
    assert model.context == 8192
    with pytest.raises(ContextOverflow):
        await model.complete(request("word " * 9000))


async def test_cancelling_stops_the_engine_and_spares_the_next_request(model):
    endless = await generating(model)
    queued = asyncio.create_task(model.complete(replace(COUNT, max_tokens=2)))
    [busy] = engines(psutil.Process())
    endless.cancel()
    assert (await queued).completion_tokens == 2
    assert not busy.is_running()


async def test_a_full_prefix_cache_is_freed_and_changes_no_reply(model, monkeypatch):
    await model.complete(replace(COUNT, max_tokens=1))
    question = request("Count: 1, 2, 3, 4, 5, 6, 7. What comes next?", max_tokens=5)
    from_cache = await model.complete(question)
    [full] = engines(psutil.Process())
    monkeypatch.setattr(engine, "MEMORY_SHARE", 0)
    assert await model.complete(question) == from_cache
    assert not full.is_running()


async def test_a_crash_is_one_line(model):
    endless = await generating(model)
    engines(psutil.Process())[0].kill()
    with pytest.raises(ModelError, match="the local engine stopped"):
        await endless


def test_ctrl_c_leaves_no_engine_behind():
    code = f"""
import asyncio, signal
from repl_plan.chat import Message, Request
from repl_plan.models.specs import load_model
signal.signal(signal.SIGINT, signal.default_int_handler)
story = Request([Message("user", "Write a very long story.")], "main", max_tokens=4000, on_text=print)
try:
    asyncio.run(load_model("local:{HUB_ID}", notify=len).complete(story))
except KeyboardInterrupt:
    raise SystemExit(130)
"""
    with psutil.Popen([sys.executable, "-uc", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as host:
        host.stdout.readline()
        [child] = engines(host)
        host.send_signal(signal.SIGINT)
        assert (host.communicate()[1], host.returncode) == (b"", 130)
    assert not child.is_running() or child.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(("source", "cause"), [(".", r"must hold config\.json"), ("./absent", "neither a folder")])
async def test_a_wrong_folder_is_refused(source, cause):
    with pytest.raises(UsageError, match=cause):
        await load_model(f"local:{source}", notify=print).start()


async def test_broken_weights_are_tried_once_and_leave_nothing_that_passes_for_a_model(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "config.json").write_text("{}")
    (tmp_path / "model.safetensors").write_text("not weights")
    notices = []
    model = load_model(f"local:{tmp_path}", notify=notices.append)
    early, waiting = await asyncio.gather(model.start(), model.start(), return_exceptions=True)
    with pytest.raises(ModelError, match="the local engine") as later:
        await model.start()
    assert early is waiting is later.value
    assert [notice.split()[0] for notice in notices] == ["quantising"]
    assert not weights.quantised_folder(str(tmp_path)).exists()
