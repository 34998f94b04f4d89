"""The app: it owns the live runs, and moves between screens."""

import asyncio
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, TypeVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen

from repl_plan._util.text import printable
from repl_plan.errors import ReplPlanError, UsageError
from repl_plan.journal.runs import find_run
from repl_plan.session.overrides import Overrides

from . import look
from .chat.feed import Chat
from .chat.screen import ChatScreen
from .feeds import DemonstrationFeed, Feed, JournalFeed, LiveFeed
from .pasting import keep_pastes_whole

if TYPE_CHECKING:
    from repl_plan.pool.catalogue import Catalogue

    from .launching import Launcher
    from .live import LiveRun
    from .screens.dialogs import Dialog

T = TypeVar("T")


class ReplPlanApp(App[None]):
    """The other screens need the runtime, and are imported when they open, so that a chat starts quickly."""

    TITLE = "repl-plan"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", show=False, priority=True)]

    def __init__(self, first: Feed | None = None, flags: Overrides | None = None) -> None:
        """`flags` are the command line's model and settings, for the runs that the user starts here."""
        super().__init__()
        self._first = first
        self._flags = flags or Overrides()
        self._one_question = asyncio.Lock()
        self.runs: list[LiveRun] = []
        self.chats = [first] if isinstance(first, Chat) else []
        self.failure: BaseException | None = None
        """Why the chat that the app began with did not open."""
        self.animation_level = "none"
        self.ansi_theme_dark, self.ansi_theme_light = look.DARK_ANSI, look.LIGHT_ANSI
        self.register_theme(look.DARK)
        self.register_theme(look.LIGHT)
        self.theme = self._styled_theme = look.DARK.name
        self.stylesheet.set_variables(self.get_css_variables())

    def refresh_css(self, animate: bool = True) -> None:
        """Only for another theme. Setting up our own asks for this four times, and each would parse all the CSS."""
        if self.theme != self._styled_theme:
            self._styled_theme = self.theme
            super().refresh_css(animate)

    @cached_property
    def launcher(self) -> "Launcher":
        from .launching import Launcher

        return Launcher(self, self._flags)

    def run_in_terminal(self) -> None:
        """Like `run`, but a signal quits as `q` does."""

        async def run() -> None:
            loop = asyncio.get_running_loop()

            def hang_up(*_: object) -> None:
                # A SIGCONT comes with it. Textual would answer that with a second input thread, which never ends.
                signal.signal(signal.SIGCONT, lambda *_: None)
                loop.call_soon_threadsafe(self.exit)

            for number in (signal.SIGINT, signal.SIGTERM):
                loop.add_signal_handler(number, self.exit)
            signal.signal(signal.SIGHUP, hang_up)
            keep_pastes_whole()
            await self.run_async()

        with _stdout_to_terminal():
            asyncio.run(run())

    def get_default_screen(self) -> Screen[None]:
        if isinstance(self._first, Chat):
            return ChatScreen(self._first)
        from .screens.lists import ListScreen

        return ListScreen()

    def on_ready(self) -> None:
        # Not on mount: a screen pushed before the terminal's size is known can resize itself without end.
        if self._first and not isinstance(self._first, Chat):
            from .live import LiveRun

            if isinstance(self._first, LiveRun):
                self.start(self._first)
            else:
                self._show(self._first)

    async def on_event(self, event: events.Event) -> None:
        """In a chat, text goes to the prompt. The focus moves before a key is routed, or a burst would lose keys."""
        is_text = isinstance(event, events.Paste) or (isinstance(event, events.Key) and event.is_printable)
        if is_text and not event.is_forwarded and self.screen_stack and isinstance(self.screen, ChatScreen):
            self.screen.set_focus(self.screen.prompt)
        await super().on_event(event)

    async def on_unmount(self) -> None:
        await asyncio.gather(*(run.stop() for run in self.runs), *(chat.close() for chat in self.chats))

    def _show(self, feed: Feed) -> None:
        from .screens.run import RunScreen

        self.push_screen(RunScreen(feed))

    def start(self, run: "LiveRun") -> None:
        def quit_if_it_never_began(_: object) -> None:
            if run is self._first and run.failure and not run.result:
                self.exit()

        self.runs.append(run)
        self._show(run)
        run.start(self.confirm, self._ask_user).add_done_callback(quit_if_it_never_began)

    def open_run(self, reference: str) -> None:
        with self.reporting():
            folder = find_run(reference)
            feeds: list[LiveFeed] = [*self.runs, *self.chats]
            ours = next((feed for feed in feeds if feed.folder == folder and feed.is_growing), None)
            self._show(ours or JournalFeed(folder))

    def chat_after(self, folder: Path | None) -> None:
        with self.reporting():
            self.open_chat(Chat(folder, self._flags.for_old_run() if folder else self._flags))

    def open_chat(self, chat: Chat) -> None:
        """In place of the one that is open, if one is."""

        async def replace(old: ChatScreen) -> None:
            while self.screen is not old:
                await self.pop_screen()
            await old.chat.close()
            await old.begin(chat)

        old = next((screen for screen in self.screen_stack if isinstance(screen, ChatScreen)), None)
        if old and old.chat.is_growing:
            raise UsageError("a task is running in the chat; esc stops it there")
        self.chats.append(chat)
        if old:
            self.run_worker(replace(old))
        else:
            self.push_screen(ChatScreen(chat))

    def could_not_open(self, chat: Chat, error: BaseException) -> None:
        if chat is self._first:
            self.failure = error
            self.exit()
        else:
            chat.transcript.note(f"{error}\n/new starts a new session.", "red")

    def play_demonstration(self, reference: str, pool: str | None = None) -> None:
        with self.reporting(), self.catalogue(pool) as catalogue:
            self._show(DemonstrationFeed(catalogue.recording(reference)))

    def catalogue(
        self, pool: str | None = None, domain: str | None = None, *, write: bool = False
    ) -> AbstractContextManager["Catalogue"]:
        from repl_plan.pool.catalogue import open_catalogue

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

    async def confirm(self, place: str, code: str) -> bool:
        from .screens.dialogs import Question

        return bool(await self._ask(Question(f"Run this in {place}?", look.python(code))))

    async def _ask_user(self, question: str) -> str | None:
        from .screens.dialogs import OpenQuestion

        return await self._ask(OpenQuestion(question))

    async def _ask(self, question: "Dialog[T]") -> T | None:
        async with self._one_question:
            answers: asyncio.Queue[T | None] = asyncio.Queue()
            self.push_screen(question, answers.put_nowait)
            try:
                return await answers.get()
            except asyncio.CancelledError:
                if self.is_running:
                    question.withdraw()
                raise

    def action_interrupt(self) -> None:
        screen = next(each for each in reversed(self.screen_stack) if not each.is_modal)
        if not (isinstance(screen, ChatScreen) and screen.interrupt()):
            self.exit()

    def action_new_task(self) -> None:
        self.launcher.new_task()

    def action_help(self) -> None:
        from .screens.reading import HelpDialog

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
