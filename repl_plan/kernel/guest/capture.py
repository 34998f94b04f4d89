"""Everything written to file descriptors 1 and 2, by cells, C code and subprocesses alike."""

import codecs
import os
import select
import threading
from contextlib import suppress
from typing import TextIO

from repl_plan._util.text import clip
from repl_plan.kernel.protocol import MAX_OUTPUT

_MORE_THAN_A_PIPE_HOLDS = 1 << 20


class Capture:
    def __init__(self) -> None:
        self._source, self._sink = os.pipe()
        os.set_blocking(self._source, False)
        os.dup2(self._sink, 1)
        os.dup2(self._sink, 2)
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._text = ""
        self._lock = threading.Lock()
        threading.Thread(target=self._keep_pipe_empty, name="capture", daemon=True).start()

    def take(self) -> str:
        """The head and tail of what was written since the last call."""
        with self._lock:
            self._read()
            text, self._text = self._text, ""
        return text

    def _keep_pipe_empty(self) -> None:
        while True:
            select.select([self._source], [], [])
            with self._lock:
                self._read()

    def _read(self) -> None:
        with suppress(BlockingIOError):
            written = self._decoder.decode(os.read(self._source, _MORE_THAN_A_PIPE_HOLDS))
            self._text = clip(self._text + written, MAX_OUTPUT)


def open_stream(descriptor: int) -> TextIO:
    return open(descriptor, "w", buffering=1, encoding="utf-8", errors="backslashreplace", closefd=False)
