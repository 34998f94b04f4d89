"""Reading and writing users' text files."""

import ast
import math
from pathlib import Path

from repl_plan._util.folders import absolute
from repl_plan.errors import UsageError

MAX_FILE_BYTES = 1024**3

_LIKELIEST_FIRST = ["utf_16", "ascii", "utf_8", "cp1252"]  # UTF-16 matches only with its byte-order mark.
_ENOUGH_TO_JUDGE = 200
_MOST_CHAOS = 0.2


def read_bytes(path: str | Path) -> bytes:
    try:
        if absolute(path).stat().st_size > MAX_FILE_BYTES:
            raise UsageError(f"{path} is larger than the limit of 1 GiB")
        return absolute(path).read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """A file's text as its author saw it: no byte-order mark, and `\\n` at the end of lines."""
    data = read_bytes(path)
    try:
        text = data.decode(encoding) if encoding else _detected(data)
    except (LookupError, UnicodeError) as error:
        raise UsageError(f"cannot read {path} as {encoding}: {error}") from None
    if text is None:
        raise UsageError(f"{path} is not UTF-8, UTF-16 or cp1252 text; name its encoding with --encoding")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _detected(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # The detector's own ranking misreads short files, such as "§ 1" in UTF-8, so we rank what it can decode.
    matches = from_bytes(data, cp_isolation=_LIKELIEST_FIRST, threshold=math.inf)
    match = min(matches, key=lambda each: _LIKELIEST_FIRST.index(each.encoding), default=None)
    if match is None:
        return None
    garbled = b"\0" in data or (len(data) >= _ENOUGH_TO_JUDGE and match.chaos > _MOST_CHAOS)
    return None if match.encoding == "cp1252" and garbled else str(match)  # Almost any bytes decode as cp1252.


def read_python(path: str | Path) -> tuple[str, ast.Module]:
    text = read_text(path)
    try:
        return text, ast.parse(text)
    except SyntaxError as error:
        raise UsageError(f"{path}, line {error.lineno or 1}: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise UsageError(f"{path}, line 1: {error}") from None


def write_text(path: Path, text: str) -> None:
    try:
        absolute(path).write_text(text, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
