"""Errors as the model sees them: only the lines of its own cells."""

import sys
import traceback

from repl_plan._util.text import clip, well_formed

CELL_PREFIX = "<cell "
_FRAMES_SHOWN = 3


def format_error(error: BaseException) -> str:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith(CELL_PREFIX)]
    places = [(frame.lineno, frame.line) for frame in frames[-_FRAMES_SHOWN:]]
    if isinstance(error, SyntaxError) and str(error.filename).startswith(CELL_PREFIX):
        places.append((error.lineno, error.text))
    lines = [f"line {number}: {clip((source or '').strip(), 200)}" for number, source in places]
    return well_formed("\n".join([*lines, summary(error)]))


def summary(error: BaseException) -> str:
    message = clip(_message(error), 1_000)
    name = "KeyboardInterrupt" if isinstance(error, KeyboardInterrupt) else type(error).__name__
    return f"{name}: {message}" if message else name


def _message(error: BaseException) -> str:
    match error:
        case SyntaxError(msg=str(message)):
            return message
        case NameError(name=name) if name in sys.stdlib_module_names:
            return f"{error}; import it: import {name}"
        case ModuleNotFoundError(name=str(name)):
            return f"{error}; do without it, or fail: the user can add it with --with {name.partition('.')[0]}"
        case PermissionError(errno=int()):  # One with no number is the host's refusal, which says what to do.
            return f"{error}; if the sandbox refused, the user can pass --allow-read, --allow-write or --allow-net"
        case MemoryError():
            return "the cell needs more memory than the kernel may have"
    try:
        return str(error)
    except Exception:
        return ""
