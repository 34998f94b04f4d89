"""How a cell's threads tell the host of an effect. Unlike a fiber, a thread cannot stop the kernel's step to ask."""

import asyncio
import json
import socket
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress

from repl_plan.kernel.protocol import NeedsMark

Serve = Callable[[NeedsMark], Awaitable[str | None]]
"""Gives the reason to refuse an effect, if there is one."""

_LONGEST_MESSAGE = 1 << 17


class KernelEnd:
    def __init__(self, descriptor: int) -> None:
        self._socket = socket.socket(fileno=descriptor)
        self._socket.set_inheritable(False)
        self._turn = threading.Lock()

    def ask(self, effect: NeedsMark) -> str | None:
        """The host listens only while a cell runs, so a thread that outlives its cell waits here for the next."""
        with self._turn:
            self._socket.sendall(json.dumps(vars(effect)).encode() + b"\n")
            reply = b""
            while not reply.endswith(b"\n"):
                reply += self._socket.recv(_LONGEST_MESSAGE) or b'"the run is over"\n'
        refusal: str | None = json.loads(reply)
        return refusal


class HostEnd:
    def __init__(self) -> None:
        self._socket, self.kernels = socket.socketpair()
        self._socket.setblocking(False)
        self._received = b""

    async def serve_one(self, serve: Serve) -> None:
        """If a thread is waiting. One that the host is stopped from answering is served in the next cell."""
        with suppress(BlockingIOError, ConnectionError):
            self._received += self._socket.recv(_LONGEST_MESSAGE)
        if not self._received.endswith(b"\n"):
            return
        refusal = await serve(NeedsMark(**json.loads(self._received)))
        self._received = b""
        await asyncio.get_running_loop().sock_sendall(self._socket, json.dumps(refusal).encode() + b"\n")

    def fileno(self) -> int:
        return self._socket.fileno()

    def close(self) -> None:
        self._socket.close()
        self.kernels.close()
