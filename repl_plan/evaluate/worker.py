"""A player in a process of its own, on this machine. It shares the user's pool and journals."""

import asyncio
import os
import pickle
import signal
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from repl_plan import events
from repl_plan.errors import ReplPlanError
from repl_plan.evaluate.episodes import InProcess, WorkerLost
from repl_plan.evaluate.results import Outcome
from repl_plan.session.job import Job

_SECONDS_TO_CLEAN_UP = 10


@dataclass(frozen=True)
class _Line:
    """One end of a socket pair. No cell can reach it, so it may carry pickles."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    def send(self, message: object) -> None:
        pickled = pickle.dumps(message)
        self.writer.write(len(pickled).to_bytes(8) + pickled)

    async def receive(self) -> Any:
        """None once the other end is gone."""
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            return pickle.loads(await self.reader.readexactly(int.from_bytes(await self.reader.readexactly(8))))


class Worker:
    def __init__(self, job: Job, emit: events.Listener) -> None:
        self._job = job
        self._emit = emit
        self._process: asyncio.subprocess.Process | None = None

    async def play(self, seed: int) -> Outcome:
        if self._process is None:
            await self._start()
        self._line.send((self._job, seed))
        while isinstance(message := await self._line.receive(), events.Notice):
            self._emit(message)
        if isinstance(message, ReplPlanError):
            raise message
        if not isinstance(message, Outcome):
            await self.close()
            raise WorkerLost
        return message

    async def close(self) -> None:
        process, self._process = self._process, None
        if process:
            self._line.writer.close()
            if not (await asyncio.wait([self._burial], timeout=_SECONDS_TO_CLEAN_UP))[0]:
                process.kill()
                await self._burial

    async def _start(self) -> None:
        ours, theirs = socket.socketpair()
        self._line = _Line(*await asyncio.open_connection(sock=ours))
        with theirs:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", __name__, str(theirs.fileno())),
                stdin=asyncio.subprocess.DEVNULL,
                stdout=sys.__stderr__,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C reaches it only as the end of the line.
            )
        self._burial = asyncio.create_task(_bury(self._process))


async def _bury(process: asyncio.subprocess.Process) -> None:
    """What a dead worker forked would keep its end of the line open."""
    await process.wait()
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


async def _serve(descriptor: int) -> None:
    """The end of the line stops the episode, so a killed evaluation leaves nothing running."""
    line = _Line(*await asyncio.open_connection(sock=socket.socket(fileno=descriptor)))

    def forward(event: events.Event) -> None:
        if isinstance(event, events.Notice):
            line.send(event)

    async def play(job: Job, seed: int) -> None:
        try:
            line.send(await InProcess(lambda _: job, forward).play(seed))
        except ReplPlanError as error:
            line.send(error)

    async with asyncio.TaskGroup() as episodes:
        playing = None
        while order := await line.receive():
            playing = episodes.create_task(play(*order))
        if playing:
            playing.cancel()


if __name__ == "__main__":
    asyncio.run(_serve(int(sys.argv[1])))
