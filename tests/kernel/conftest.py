"""One long run serves the tests of the language, each in a fresh child, since a kernel takes a second to start."""

import asyncio
import itertools
from concurrent.futures import ThreadPoolExecutor
from queue import Queue

import pytest

import repl_plan
from repl_plan import ScriptModel
from repl_plan.chat import Reply
from repl_plan.errors import ModelError
from repl_plan.events import Recorded
from repl_plan.journal.run_tree import RunTree
from tests.support import SANDBOX_FOR_PROGRAMS, cell, replies


class Case:
    """What one test's REPL and its descendants did."""

    def __init__(self, history):
        self.call, *self.child_calls = RunTree(each for each in history if isinstance(each, Recorded)).calls()
        self.outputs = [each.output for each in self.call.cells]
        self.errors = [each.error for each in self.call.cells]

    @property
    def answer(self):
        assert self.call.error is None, self.errors
        return self.call.answer

    @property
    def children(self):
        """The path of each call, below the test's own REPL."""
        return [call.repl.removeprefix(f"{self.call.repl}/") for call in self.child_calls]


class SharedRun:
    """A model whose `main` waits for the next test."""

    name = "shared"
    context = 8192

    def __init__(self):
        self.main_cells, self.idle, self.events = Queue(), Queue(), []
        self._names = (f"case_{number}" for number in itertools.count())

    def run(self, *cells, **children):
        name = next(self._names)
        self._script = ScriptModel(replies([], **{name: cells}, **children))
        self.events.clear()
        self.main_cells.put(f"{name}()")
        assert self.idle.get() is True, "the shared run ended"
        return Case(event for event in self.events if getattr(event, "repl", "").startswith(f"main/{name}"))

    async def complete(self, request):
        if request.subject == "main":
            self.idle.put(True)
            return Reply(cell(await asyncio.to_thread(self.main_cells.get)))
        try:
            return await self._script.complete(request)
        except ModelError:
            return Reply(cell("fail('no cell left')"))

    async def start(self):
        pass

    async def close(self):
        pass


@pytest.fixture(scope="package")
def run(tmp_path_factory):
    """`run(*cells, **children)`, where a child is a list of cells or one cell for every time."""
    shared = SharedRun()
    with ThreadPoolExecutor(1) as thread:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("REPL_PLAN_HOME", str(tmp_path_factory.mktemp("home")))
            patch.chdir(tmp_path_factory.mktemp("work"))
            limits = {"max_turns": 1_000, "max_calls": 10_000, "cell_timeout": 30, "fresh": True}
            limits["sandbox"] = SANDBOX_FOR_PROGRAMS
            running = thread.submit(repl_plan.solve, "Tests.", model=shared, on_event=shared.events.append, **limits)
            running.add_done_callback(shared.idle.put)
            assert shared.idle.get() is True, running.result()
        yield shared.run
        shared.main_cells.put("answer()")
