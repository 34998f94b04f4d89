"""Standard input is read only when that is asked for."""

import os
import select
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress

from repl_plan.cli.display.terminal import say
from repl_plan.errors import UsageError


def check_stdin(bindings: Iterable[str], *, asks_there: bool) -> None:
    """`asks_there` if the run needs it for a person's answers."""
    is_input = any(binding.rpartition("=")[2] in ("-", "/dev/stdin") for binding in bindings)
    if is_input and asks_there:
        raise UsageError("standard input cannot be both an input and the keyboard; give the input as a file")
    if not (is_input or asks_there) and _may_hold_data():
        say("standard input is not read; --input NAME=- makes it a variable")


def _may_hold_data() -> bool:
    import fcntl
    import termios

    with suppress(OSError, ValueError, AttributeError):  # It is closed, or is no real file.
        status = os.fstat(descriptor := sys.stdin.fileno())
        if stat.S_ISFIFO(status.st_mode):  # One that is ready with nothing in it has ended.
            is_ready = select.select([descriptor], [], [], 0)[0]
            return not is_ready or any(fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)))
        return stat.S_ISREG(status.st_mode) and status.st_size > 0
    return False
