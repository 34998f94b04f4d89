"""Using the app as a person does: by keys, and by what is on the screen."""

import asyncio
import os
import re
import time
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path

from textual.events import Key, Paste
from textual.widgets import Input, TextArea

from repl_plan import ScriptModel
from repl_plan.journal.runs import find_run
from repl_plan.session.job import Job
from repl_plan.session.sessions import run_job
from repl_plan.settings import Settings
from repl_plan_tui.app import ReplPlanApp
from repl_plan_tui.chat.feed import Chat
from repl_plan_tui.feeds import JournalFeed
from repl_plan_tui.live import LiveRun
from tests.support import replies

SNAPSHOTS = Path(__file__).parent / "snapshots"


def job(*main, children=None, task="A test.", model=None, env=None, **settings):
    model = model or ScriptModel(replies(main, **children or {}))
    return Job(task=task, model=model, env=env, settings=Settings.from_keywords(settings))


def live(*main, paused=False, **options):
    return LiveRun(nullcontext(job(*main, **options)), paused=paused)


async def recorded(*main, **options):
    result = await run_job(job(*main, **options))
    return JournalFeed(find_run(result.run))


@asynccontextmanager
async def using(first=None, flags=None, size=(80, 24)):
    app = ReplPlanApp(first, flags)
    async with app.run_test(size=size, notifications=True) as pilot:
        user = User(app, pilot)
        await user.until(lambda: first.session if isinstance(first, Chat) else not first or len(app.screen_stack) > 1)
        await pilot.pause(0)
        yield user


class User:
    def __init__(self, app, pilot):
        self.app = app
        self.pilot = pilot

    async def press(self, *keys):
        """As `pilot.press`, but it waits for the app's queues to empty and not for an idle process."""
        for key in keys:
            self.app.post_message(Key(key, key if len(key) == 1 else None))
            for _ in range(4):  # The key goes down to the focus and back up, and its action may post more.
                await self.pilot.pause(0)

    @property
    def screen(self):
        return "".join(strip.text.rstrip() + "\n" for strip in self.app.screen._compositor.render_strips())

    async def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, f"it never happened:\n{self.screen}"
            await asyncio.sleep(0.05)

    async def sees(self, *texts, without=()):
        def is_shown():
            screen = self.screen
            return all(text in screen for text in texts) and not any(text in screen for text in without)

        await self.until(is_shown)

    async def submits(self, key, **values):
        """Open a form with that key, fill it in and send it."""
        await self.press(key)
        await self.sees("esc cancel")
        for name, value in values.items():
            box = self.app.screen.query_one(f"#{name}")
            assert isinstance(box, Input | TextArea)
            setattr(box, "value" if isinstance(box, Input) else "text", value)
        await self.press("ctrl+s")

    async def types(self, text, *keys):
        """In one burst, as over a slow link."""
        for key in [*text, *keys]:
            self.app.post_message(Key(key, key if len(key) == 1 else None))
        await self.pilot.pause(0)

    async def says(self, text, *then_sees):
        self.app.post_message(Paste(text))
        await self.types("", "enter")
        await self.sees(*then_sees)

    async def result(self, number=1):
        """Of the app's first run, or a later one."""
        runs = self.app.runs
        await self.until(lambda: len(runs) >= number and not runs[number - 1].is_growing)
        return runs[number - 1].result

    async def sees_snapshot(self, name):
        """UPDATE_SNAPSHOTS=1 writes it afresh."""

        def steady():
            return re.sub(r"\b[0-9a-f]{10}\b", "0" * 10, re.sub(r"\d+\.\d s .*", "0.0 s", self.screen))

        path = SNAPSHOTS / f"{name}.txt"
        if os.environ.get("UPDATE_SNAPSHOTS"):
            await self.pilot.pause(1)
            path.write_text(steady(), encoding="utf-8")
        await self.until(lambda: steady() == path.read_text(encoding="utf-8"))
