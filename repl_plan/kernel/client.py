"""The host's side of the protocol. The runtime knows a kernel only through `Kernel`."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty
from typing import Any

from repl_plan.errors import ReplPlanError, UsageError
from repl_plan.kernel.process import KernelProcess, Launch
from repl_plan.kernel.protocol import Command, Finished, Flush, Ready, Setup, Stop, decode, encode

_START_SECONDS = 300.0
_GRACE_SECONDS = 1.5
_POLL_SECONDS = 0.1


class KernelLost(Exception):
    """The kernel died, or had to be killed. Every REPL's variables went with it."""


@dataclass(frozen=True)
class Step:
    stop: Stop
    output: str
    seconds: float
    interrupted: bool


class Kernel:
    def __init__(self, launch: Launch, inputs: bytes) -> None:
        self._launch = launch
        self._inputs = inputs
        self._process: KernelProcess | None = None
        self._client: Any = None
        self._turn = asyncio.Lock()
        self._idle = False

    async def launch(self) -> None:
        """Start a new process, in place of any earlier one. It boots while the host does other work."""
        await self.kill()
        self._process = KernelProcess(self._launch)
        await self._process.start()
        self._client = self._process.manager.client()
        self._client.shell_channel.socket.linger = 0

    async def set_up(self, setup: Setup) -> dict[str, str]:
        """Wait for the process, load the inputs, and return their previews."""
        assert self._process
        try:
            step = await self.step(setup, _START_SECONDS, [self._inputs])
        except KernelLost:
            raise ReplPlanError(f"the kernel did not start: {self._process.last_log_line()}") from None
        if isinstance(step.stop, Finished):
            raise UsageError(f"the kernel cannot load the inputs: {step.stop.error}")
        assert isinstance(step.stop, Ready)
        return step.stop.inputs

    async def step(self, command: Command, seconds: float, buffers: Sequence[bytes] = ()) -> Step:
        """Run one command. After `seconds` its code is interrupted; if that fails, the kernel is lost."""
        assert self._process
        async with self._turn:
            started = time.monotonic()
            request = self._send(command, buffers)
            for attempt, wait in enumerate((seconds, _GRACE_SECONDS, _GRACE_SECONDS)):
                if attempt:
                    await self._process.manager.interrupt_kernel()
                if reply := await self._reply_to(request, wait):
                    return Step(*reply, seconds=time.monotonic() - started, interrupted=attempt > 0)
            raise KernelLost("it ran past the time limit and ignored the interrupt")

    async def close(self) -> None:
        try:
            if self._client and self._idle:
                with suppress(KernelLost):
                    await self._reply_to(self._send(Flush()), _GRACE_SECONDS)
        finally:
            await self.kill()

    async def kill(self) -> None:
        process, client = self._process, self._client
        self._process, self._client, self._idle = None, None, False
        if client:
            client.shell_channel.stop()
            client.context.destroy(linger=0)
        if process:
            await process.stop()

    def _send(self, command: Command, buffers: Sequence[bytes] = ()) -> str:
        self._idle = False
        session, socket = self._client.session, self._client.shell_channel.socket
        request = session.send(socket, "step_request", {"command": encode(command)}, buffers=list(buffers))
        return str(request["msg_id"])

    async def _reply_to(self, request: str, seconds: float) -> tuple[Stop, str] | None:
        assert self._process
        deadline = time.monotonic() + seconds
        while True:
            try:
                reply = await self._client.get_shell_msg(timeout=_POLL_SECONDS)
            except Empty:
                if (code := self._process.exit_code) is not None:
                    raise KernelLost(f"its process exited with code {code}") from None
                if time.monotonic() >= deadline:
                    return None
                continue
            if reply["parent_header"].get("msg_id") == request:
                self._idle = True
                return decode(reply["content"]["stop"]), str(reply["content"]["output"])
