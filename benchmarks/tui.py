"""The TUI's costs on a large tree, with a scripted model: `python benchmarks/tui.py [--repls N] [NAME ...]`.

The app runs at 120x40 and renders every frame to escape codes, which it then drops: a terminal's own time is left out.
"""

import argparse
import asyncio
import os
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import nullcontext
from statistics import median

from rich.console import RenderableType
from textual import events
from textual._compositor import CompositorUpdate
from textual.screen import Screen

from repl_plan import ScriptModel
from repl_plan.journal.runs import find_run
from repl_plan.result import Result
from repl_plan.session.job import Job
from repl_plan.session.sessions import run_job
from repl_plan.settings import Settings
from repl_plan_tui.app import ReplPlanApp
from repl_plan_tui.feeds import JournalFeed
from repl_plan_tui.live import LiveRun

Row = tuple[str, str, str]
"""What was measured, the figure, and the target."""

SIZE = (120, 40)
KEYS = ["down", "pagedown", "end", "up", "home", "left", "left", "right", "left_square_bracket", "right_square_bracket"]
KEY_ROUNDS = 2


class TimedApp(ReplPlanApp):
    last_frame = 0.0

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        if isinstance(renderable, CompositorUpdate):
            renderable.render_segments(self.console)  # A headless app skips this.
            self.last_frame = time.perf_counter()
        super()._display(screen, renderable)

    async def time_key(self, key: str) -> float:
        """To the last frame that the key causes."""
        pressed = time.perf_counter()
        self.post_message(events.Key(key, None))
        await asyncio.sleep(0.5)
        assert self.last_frame > pressed, f"{key} changed nothing"
        return self.last_frame - pressed


def wide_job(repls: int) -> Job:
    script = {"main": f"answer(sum(parallel(echo, range({repls}))))", "echo": "answer(get_args())"}
    return Job(task="Benchmark.", model=ScriptModel(script), settings=Settings(max_calls=10**6, cell_timeout=10**4))


def finished(result: Result | None) -> Result:
    assert result and result.status == "finished", result
    return result


async def key_press(repls: int) -> AsyncIterator[Row]:
    folder = find_run(str(finished(await run_job(wide_job(repls))).run))
    opened = time.perf_counter()
    app = TimedApp(feed := JournalFeed(folder))
    async with app.run_test(size=SIZE):
        while feed.is_loading:
            await asyncio.sleep(0.05)
        yield f"opening a journal of {repls:,} REPLs", f"{time.perf_counter() - opened:.1f} s", "none"
        await asyncio.sleep(1)
        times = [await app.time_key(key) * 1000 for key in KEYS * KEY_ROUNDS]
    yield "a key press there, to its frame", f"{median(times):.0f} ms (at worst {max(times):.0f} ms)", "under 100 ms"


async def watching(repls: int) -> AsyncIterator[Row]:
    async def watched() -> Result | None:
        run = LiveRun(nullcontext(wide_job(repls)))
        async with TimedApp(run).run_test(size=SIZE):
            while run.is_growing:
                await asyncio.sleep(0.5)
        return run.result

    alone = finished(await run_job(wide_job(repls))).seconds
    seen = finished(await watched()).seconds
    figure = f"{seen / alone:.2f}x ({seen:.1f} s)"
    yield f"a run of {repls:,} REPLs, watched / unwatched", figure, "under 1.1x"


BENCHMARKS = {each.__name__: each for each in (key_press, watching)}


async def main(names: list[str], repls: int) -> None:
    for name in names or BENCHMARKS:
        async for row in BENCHMARKS[name](repls):
            print("| " + " | ".join(row) + " |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=" or ".join(BENCHMARKS))
    parser.add_argument("--repls", type=int, default=10_000)
    with tempfile.TemporaryDirectory() as home:
        os.environ["REPL_PLAN_HOME"] = home
        asyncio.run(main(**vars(parser.parse_args())))
