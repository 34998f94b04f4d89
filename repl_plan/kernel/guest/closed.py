"""Telling that a file, a writer or a connection is closed, so that nothing is lost with it."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any


def _refuses(use: Callable[[], object]) -> bool:
    try:
        use()
    except Exception as error:
        return "closed" in str(error) or "released" in str(error)
    return False


def _has_written_workbook(writer: Any) -> bool:
    """It leaves a buffer open that it was given, and writes to it only as it closes."""
    file = writer._handles.handle
    return bool(file.closed or (hasattr(file, "getvalue") and "+" not in writer._mode and file.tell()))


CHECKS: dict[str, Callable[[Any], bool]] = {
    "builtins.memoryview": lambda view: _refuses(lambda: view.nbytes),
    "concurrent.ProcessPoolExecutor": attrgetter("_shutdown_thread"),
    "concurrent.ThreadPoolExecutor": attrgetter("_shutdown"),
    "mmap.mmap": attrgetter("closed"),
    "pandas.ExcelFile": lambda file: file._reader.handles.handle.closed,
    "pandas.ExcelWriter": _has_written_workbook,
    "pandas.HDFStore": lambda store: not store.is_open,
    "pandas.TextFileReader": lambda reader: reader.handles.handle.closed,
    "pyarrow.NativeFile": attrgetter("closed"),
    "pyarrow.ParquetFile": attrgetter("closed"),
    "pyarrow.ParquetWriter": lambda writer: not writer.is_open,
    "shelve.Shelf": lambda shelf: _refuses(lambda: len(shelf)),
    "socket.socket": lambda socket: socket.fileno() < 0,
    "sqlite3.Connection": lambda connection: _refuses(lambda: connection.total_changes),
    "sqlite3.Cursor": lambda cursor: _refuses(lambda: cursor.connection.total_changes),
    "tarfile.TarFile": attrgetter("closed"),
    "tempfile._TemporaryFileWrapper": attrgetter("closed"),
    "zipfile.ZipFile": lambda archive: archive.fp is None,
}
"""By the package and the name of a class, so that none has to be imported."""


def is_closed(value: Any, kind: str) -> bool:
    try:
        return kind in CHECKS and bool(CHECKS[kind](value))
    except AttributeError:  # Another version of the library, or a reader that was given no file.
        return False
