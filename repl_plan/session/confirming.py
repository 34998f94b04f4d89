"""Asking at the terminal: `--confirm` before each cell and tool call, and `ask_user`."""

import asyncio
import os
import sys
import textwrap

from repl_plan._util.concurrency import call_off_loop
from repl_plan._util.text import printable


class TerminalGate:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def __call__(self, place: str, code: str) -> bool:
        async with self._turn:
            question = f"{textwrap.indent(printable(code), '    ')}\nRun this in {place}? [y/N] "
            print(question, end="", file=sys.stderr, flush=True)
            reply: bytes = await call_off_loop(_read_line)
        if not os.isatty(0):
            print(printable(reply.decode(errors="replace")), file=sys.stderr)
        return reply.lower() in (b"y", b"yes")


async def ask_at_terminal(question: str) -> str | None:
    print(f"{printable(question)}\n> ", end="", file=sys.stderr, flush=True)
    reply: bytes = await call_off_loop(_read_line)
    return reply.decode(errors="replace") or None


def _read_line() -> bytes:
    """Past `sys.stdin`, whose lock a waiting thread would hold while the interpreter exits."""
    line = b""
    while (byte := os.read(0, 1)) not in (b"", b"\n"):
        line += byte
    return line.strip()
