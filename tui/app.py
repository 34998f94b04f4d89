"""The app: it owns the live runs, and moves between screens."""

import asyncio
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType

from repl_plan._util.text import printable
from repl_plan.errors import ReplPlanError
from repl_plan.journal.runs import find_run
from repl_plan.pool.catalogue import Catalogue, open_catalogue
from repl_plan.session.stored_jobs import Overrides

from . import look
from .feeds import DemonstrationFeed, Feed, JournalFeed
from .launching import Launcher
from .live import LiveRun
from .screens.dialogs import Question
from .screens.lists import ListScreen
from .screens.reading import HelpDialog
from .screens.run import RunScreen


class ReplPlanApp(App[None]):
    TITLE = "repl-plan"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]

    def __init__(self, first: Feed | None = None, flags: Overrides | None = None) -> None:
        """`flags` are the command line's model and settings, for the runs that the user starts here."""
        super().__init__()
        self._first = first
        self._flags = flags or Overrides()
        self._one_question = asyncio.Lock()
        self.launcher = Launcher(self, self._flags)
        self.runs: list[LiveRun] = []
        self.animation_level = "none"
        self.ansi_theme_dark, self.ansi_theme_light = look.DARK_ANSI, look.LIGHT_ANSI
        self.register_theme(look.DARK)
        self.register_theme(look.LIGHT)
        self.theme = look.DARK.name

    def run_in_terminal(self) -> None:
        """Like `run`, but a signal quits as `q` does."""

        async def run() -> None:
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(number, self.exit)
            await self.run_async()

        with _stdout_to_terminal():
            asyncio.run(run())

    def get_default_screen(self) -> ListScreen:
        return ListScreen()

    def on_ready(self) -> None:
        # Not on mount: a screen pushed before the terminal's size is known can resize itself without end.
        if isinstance(self._first, LiveRun):
            self.start(self._first)
        elif self._first:
            self.push_screen(RunScreen(self._first))

    async def on_unmount(self) -> None:
        await asyncio.gather(*(run.stop() for run in self.runs))

    def start(self, run: LiveRun) -> None:
        def quit_if_it_never_began(_: object) -> None:
            if run is self._first and run.failure and not run.result:
                self.exit()

        self.runs.append(run)
        self.push_screen(RunScreen(run))
        run.start(self._confirm).add_done_callback(quit_if_it_never_began)

    def open_run(self, reference: str) -> None:
        with self.reporting():
            folder = find_run(reference)
            ours = next((run for run in self.runs if run.folder == folder and run.is_growing), None)
            self.push_screen(RunScreen(ours or JournalFeed(folder)))

    def play_demonstration(self, reference: str, pool: str | None = None) -> None:
        with self.reporting(), self.catalogue(pool) as catalogue:
            self.push_screen(RunScreen(DemonstrationFeed(catalogue.recording(reference))))

    def catalogue(
        self, pool: str | None = None, domain: str | None = None, *, write: bool = False
    ) -> AbstractContextManager[Catalogue]:
        return open_catalogue(pool or self._flags.settings.get("pool"), domain, write=write)

    def notify_plain(self, text: str) -> None:
        self.notify(printable(text), markup=False)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show an expected failure, and carry on."""
        try:
            yield
        except ReplPlanError as error:
            self.notify(printable(str(error)), severity="error", markup=False, timeout=8)

    async def _confirm(self, place: str, code: str) -> bool:
        async with self._one_question:
            answers: asyncio.Queue[bool | None] = asyncio.Queue()
            self.push_screen(question := Question(f"Run this in {place}?", look.python(code)), answers.put_nowait)
            try:
                return bool(await answers.get())
            except asyncio.CancelledError:
                if self.is_running:
                    question.withdraw()
                raise

    def action_new_task(self) -> None:
        self.launcher.new_task()

    def action_help(self) -> None:
        self.push_screen(HelpDialog())

    def action_switch_theme(self) -> None:
        self.theme = (look.LIGHT if self.current_theme.dark else look.DARK).name


@contextmanager
def _stdout_to_terminal() -> Iterator[None]:
    """Textual draws on stderr but measures stdout, which may be a pipe that waits for the answer."""
    sys.stdout.flush()
    original = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(original, 1)
        os.close(original)
