"""Trying each part of an installation for real."""

import asyncio
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from repl_plan._util import folders
from repl_plan._util.text import counted
from repl_plan.chat import Message, Model, Request
from repl_plan.errors import ReplPlanError
from repl_plan.kernel.sandbox import landlock_abi
from repl_plan.models import weights
from repl_plan.models.script import ScriptModel
from repl_plan.models.specs import load_model
from repl_plan.plugins.environments import make_env
from repl_plan.pool.store import Store
from repl_plan.session.job import Job
from repl_plan.session.sessions import run_job
from repl_plan.settings import EnvSpec

EXTRAS = {
    "alfworld": ("textworld",),
    "browser": ("playwright", "miniwob"),
    "classifier": ("onnxruntime", "tokenizers"),
    "data": ("pandas", "matplotlib"),
    "langchain": ("langchain",),
    "mcp": ("mcp",),
    "ray": ("ray",),
    "train": ("torch", "transformers"),
}

_SECONDS_FOR_A_REPLY = 120
_TRY_TO_READ = """
import os
try:
    os.listdir(outside)
except PermissionError:
    answer(True)
answer(False)
"""

State = Literal["ok", "note", "FAIL"]


@dataclass(frozen=True)
class Finding:
    """One line of what `doctor` prints."""

    part: str
    state: State
    detail: str


def diagnose(model: str | None, base_url: str | None) -> Iterator[Finding]:
    """What is optional never fails."""
    yield from _findings_or_error("model", "FAIL", partial(_model, model, base_url))
    yield from _findings_or_error("kernel", "FAIL", _kernel)
    yield from _findings_or_error("pool", "FAIL", _pool)
    yield from _findings_or_error("browser", "note", _browser)
    missing = [extra for extra, modules in EXTRAS.items() if not all(map(find_spec, modules))]
    if present := [extra for extra in EXTRAS if extra not in missing]:
        yield Finding("extras", "ok", ", ".join(present))
    if missing:
        yield Finding(
            "extras", "note", f'not installed: {", ".join(missing)}; as in `pip install "repl-plan[{missing[0]}]"`'
        )


def _findings_or_error(part: str, on_error: State, check: Callable[[], Iterator[Finding]]) -> Iterator[Finding]:
    try:
        yield from check()
    except (ReplPlanError, OSError) as error:
        yield Finding(part, on_error, str(error) or f"no reply in {_SECONDS_FOR_A_REPLY} s")


def _model(spec: str | None, base_url: str | None) -> Iterator[Finding]:
    notices: list[str] = []
    model = load_model(spec, base_url=base_url, notify=notices.append)
    yield from (Finding("model", "note", notice) for notice in notices)
    notices.clear()
    kind, _, source = model.name.partition(":")
    if kind == "local" and not weights.quantised_folder(source).exists():
        yield Finding("model", "note", f"{model.name} was not tried: the first run downloads and prepares it")
    elif kind == "script":
        yield Finding("model", "ok", f"{model.name} loads")
    else:
        asyncio.run(_ask(model))
        yield Finding("model", "ok", f"{model.name} replies, with a context of {counted(model.context, 'token')}")
        yield from (Finding("context", "note", notice) for notice in notices if "--context" in notice)


async def _ask(model: Model) -> None:
    try:
        async with asyncio.timeout(_SECONDS_FOR_A_REPLY):
            await model.start()
            await model.complete(Request([Message("user", "Say ok.")], "main", max_tokens=16))
    finally:
        await model.close()


def _kernel() -> Iterator[Finding]:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as work:
        model = ScriptModel({"main": _TRY_TO_READ})
        job = Job(task="Check.", model=model, inputs={"outside": home}, folder=Path(work), home=Path(home))
        result = asyncio.run(run_job(job))
    if result.error:
        raise ReplPlanError(result.error)
    yield Finding("kernel", "ok", "it starts, and runs a cell")
    if not result.answer:
        raise ReplPlanError("a cell could read outside its folders")
    if landlock_abi():
        yield Finding("sandbox", "ok", "a cell cannot read outside its folders")
    else:
        yield Finding("sandbox", "note", "with no Landlock, it stops only Python's accidents, and programs ask first")


def _pool() -> Iterator[Finding]:
    folders.home().mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folders.home()), Store(folders.default_pool(), create=False) as store:
        yield Finding("pool", "ok", f"{counted(len(store.listings()), 'run')} in {folders.default_pool()}")


def _browser() -> Iterator[Finding]:
    with closing(make_env(EnvSpec("miniwob"))) as pages:
        pages.reset(seed=0)
    yield Finding("browser", "ok", "Chromium opens a page")
