"""A chat's state: its session, the task that is running, and what the user typed meanwhile."""

import asyncio
import time
from collections import defaultdict
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from repl_plan import events
from repl_plan._util.concurrency import call_off_loop
from repl_plan._util.text import well_formed
from repl_plan.errors import UsageError
from repl_plan.prompt.history import COMMAND_MARK
from repl_plan.result import ANSWERED
from repl_plan.session.overrides import FIXED, Overrides

from ..feeds import LiveFeed
from ..look import MUTED, plain
from .blocks import Caption, Note, Said
from .mentions import attached
from .transcript import Transcript

if TYPE_CHECKING:
    from repl_plan.pool.answers import Answer
    from repl_plan.runtime.sources import Gate
    from repl_plan.session.sessions import OpenSession

    from .opening import Opened

_EVENTS_PER_SLICE = 500


class Chat(LiveFeed):
    """The runtime takes a second to import, so nothing here needs it before `open`."""

    is_chat = True

    def __init__(self, after: Path | None = None, flags: Overrides | None = None) -> None:
        super().__init__()
        self.folder = after
        self.transcript = Transcript()
        self.session: OpenSession | None = None
        self.history: list[str] = []
        self.question: str | None = None
        """The one that `ask_user` waits on."""
        self.unsent: list[str] = []
        """What no run took. It goes back into the prompt."""
        self.corrections: defaultdict[str, list[Answer]] = defaultdict(list)
        """Those made here, by the function's name."""
        self.news: list[str] = []
        """For the model, until it has finished a task."""
        self.started_at = 0.0
        self._flags = flags or Overrides()
        self._is_command = False
        self._remarks: list[str] = []
        self._next_task: list[str] = []
        self._reply: asyncio.Future[str] | None = None
        self._opening: asyncio.Task[OpenSession] | None = None
        self.transcript.add(Note(_welcome()))

    @property
    def waiting(self) -> list[str]:
        """What the user has typed, and `main` has not heard yet."""
        return [*self._remarks, *self._next_task]

    @property
    def status(self) -> str:
        return "asking" if self.question else super().status if self._task else "ready"

    def open(self) -> asyncio.Task["OpenSession"]:
        self._opening = self._opening or asyncio.create_task(self._open())
        return self._opening

    async def _open(self) -> "OpenSession":
        opening = await call_off_loop(import_module, ".opening", __package__)
        opened: Opened = await call_off_loop(opening.open_chat, self.folder, self._flags)
        job, typed = opened.session.job, self.transcript.blocks[1:]
        del self.transcript.blocks[1:]
        history = job.rerun.past.history if job.rerun else []
        for count, event in enumerate(history, start=1):
            self.add(event)
            self.transcript(event)
            if count % _EVENTS_PER_SLICE == 0:
                await asyncio.sleep(0)
        self.transcript.end_task()
        if history and (folder := Path(self.tree.header.folder)) != Path.cwd() and folder.is_dir():
            self.transcript.note(f"Cells go on working in {folder}.")
        self.session = opened.session
        self.history[:0] = opened.history
        if opened.about_model:
            self.transcript.add(Note(opened.about_model))
        self.transcript.blocks += typed
        return opened.session

    def introduce_model(self) -> None:
        from .opening import about_model

        if self.session and (about := about_model(self.session.model_name)):
            self.transcript.add(Note(about))

    def send(self, text: str, gate: "Gate") -> None:
        """As the answer to a question, as a remark to the running task, or as a new task."""
        text = well_formed(text).strip()
        if self._reply and not self._reply.done():
            self._reply.set_result(text)
        elif self.is_growing:
            # A run takes its inputs as it begins, so a message with files has to be the next task.
            (self._next_task if self._is_command or self._next_task or attached(text) else self._remarks).append(text)
        else:
            self._begin(text, gate, is_command=False)

    def run_command(self, text: str, gate: "Gate") -> None:
        """A `!command`."""
        if self.is_growing:
            raise UsageError("a command cannot run beside a task; wait for it to end, or press esc")
        if not text.removeprefix(COMMAND_MARK).strip():
            raise UsageError("the form is !COMMAND, such as !ls")
        self._begin(well_formed(text).strip(), gate, is_command=True)

    def _begin(self, text: str, gate: "Gate", *, is_command: bool) -> None:
        self.started_at, self._is_command = time.monotonic(), is_command
        self.transcript.add(Said(text))
        self._start(self._run(text, gate)).add_done_callback(lambda _: self._after_task(text, gate))

    async def _run(self, text: str, gate: "Gate") -> None:
        session = await asyncio.shield(self.open())

        from repl_plan.runtime.control import Control
        from repl_plan.session.front_end import FrontEnd
        from repl_plan.tools.ask_user import AskUser

        from .opening import with_inputs

        task, inputs = (text, {}) if self._is_command else await call_off_loop(with_inputs, text)
        if inputs:
            self.transcript.add(Caption(plain(f"attached as {', '.join(inputs)}", MUTED)))
        self.transcript.is_task_shown = True
        self.control = Control()
        self.control.remarks = self._remarks
        front = FrontEnd(
            listeners=[self._hear],
            stream=True,
            control=self.control,
            gate=gate,
            ask_user=AskUser(self._ask),
            is_chat=True,
            news="\n".join(self.news),
        )
        result = await session.run(replace(session.job_for(task, inputs), is_command=self._is_command), front)
        if result.status in ANSWERED and not self._is_command:
            self.news.clear()

    def _hear(self, event: events.Event) -> None:
        super()._hear(event)
        self.transcript(event)

    async def _ask(self, question: str) -> str:
        self.question = question if question.strip() else "(an empty question)"  # Or the wait would not show.
        self._reply = asyncio.get_running_loop().create_future()
        try:
            return await self._reply
        finally:
            self.question = self._reply = None

    def _after_task(self, text: str, gate: "Gate") -> None:
        waiting, self._remarks, self._next_task = self.waiting, [], []
        if not self.result:
            self.transcript.note(self.error or "Stopped.", "red" if self.error else "yellow")
        ended = (*ANSWERED, "failed") if self._is_command else ANSWERED  # As after `!pytest`, and then "Fix that."
        if waiting and self.result and self.result.status in ended and not self.is_stopping:
            self.send("\n".join(waiting), gate)
        else:
            self.unsent += waiting if self._has_begun else [text, *waiting]

    def successor(self) -> "Chat":
        """A new chat, with the model that this one has now."""
        if not self.session:
            return Chat(None, self._flags)
        job = self.session.job
        settings = vars(job.settings) | {name: self._flags.settings.get(name) for name in FIXED}
        return Chat(None, Overrides(model=job.model, settings=settings))

    def ready_session(self) -> "OpenSession":
        if not self.session:
            raise UsageError("the session is still opening; try again in a moment")
        return self.session

    async def close(self) -> None:
        await self.stop()
        if self._opening:
            self._opening.cancel()
        if self.session:
            await self.session.aclose()


def _welcome() -> Text:
    tips = "Say what to do. @ attaches a file, ! runs in a shell, / lists commands."
    folder = Path.cwd()
    shown = "~" / folder.relative_to(Path.home()) if folder.is_relative_to(Path.home()) else folder
    return Text.assemble(("repl-plan", "bold"), plain(f"  {shown}\n", MUTED), (tips, MUTED))
