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
from repl_plan.evaluate.episodes import InProcessPlayer, WorkerLost
from repl_plan.evaluate.results import Outcome
from repl_plan.session.job import Job

_SECONDS_TO_CLEAN_UP = 10


@dataclass(frozen=True)
class _Connection:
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


class WorkerPlayer:
    def __init__(self, job: Job, emit: events.Listener) -> None:
        self._job = job
        self._emit = emit
        self._process: asyncio.subprocess.Process | None = None

    async def play(self, seed: int) -> Outcome:
        if self._process is None:
            await self._start()
        self._connection.send((self._job, seed))
        while isinstance(message := await self._connection.receive(), events.Notice):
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
            self._connection.writer.close()
            if not (await asyncio.wait([self._exited], timeout=_SECONDS_TO_CLEAN_UP))[0]:
                process.kill()
                await self._exited

    async def _start(self) -> None:
        ours, theirs = socket.socketpair()
        self._connection = _Connection(*await asyncio.open_connection(sock=ours))
        with theirs:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", __name__, str(theirs.fileno())),
                stdin=asyncio.subprocess.DEVNULL,
                stdout=sys.__stderr__,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C reaches it only as a closed connection.
            )
        self._exited = asyncio.create_task(_kill_group_on_exit(self._process))


async def _kill_group_on_exit(process: asyncio.subprocess.Process) -> None:
    """What a dead worker forked would keep its end of the connection open."""
    await process.wait()
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


async def _serve(descriptor: int) -> None:
    """A closed connection stops the episode, so a killed evaluation leaves nothing running."""
    connection = _Connection(*await asyncio.open_connection(sock=socket.socket(fileno=descriptor)))

    def forward(event: events.Event) -> None:
        if isinstance(event, events.Notice):
            connection.send(event)

    async def play(job: Job, seed: int) -> None:
        try:
            connection.send(await InProcessPlayer(lambda _: job, forward).play(seed))
        except ReplPlanError as error:
            connection.send(error)

    async with asyncio.TaskGroup() as episodes:
        playing = None
        while job_and_seed := await connection.receive():
            playing = episodes.create_task(play(*job_and_seed))
        if playing:
            playing.cancel()


if __name__ == "__main__":
    asyncio.run(_serve(int(sys.argv[1])))
