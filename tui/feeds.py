"""Where a story comes from."""

import time
from collections.abc import Sequence
from pathlib import Path

from repl_plan.journal.files import JournalError
from repl_plan.journal.reader import JournalReader, read_header
from repl_plan.journal.runs import is_running
from repl_plan.pool.recording import Recording

from .demonstration import in_order
from .story import Story

_READING_SLICE = 0.03
"""Seconds. A long journal loads a slice at a time, so that keys work meanwhile."""


class Feed:
    def __init__(self, story: Story) -> None:
        self.story = story
        self.folder: Path | None = None
        """The journal's, if there is one."""
        self.error: str | None = None
        self.is_growing = False
        self.is_loading = False

    @property
    def held(self) -> Sequence[str]:
        """The REPLs that wait for the user."""
        return ()

    @property
    def status(self) -> str:
        result = self.story.result.latest
        return result.status if result else "killed"

    def poll(self) -> None:
        """Take in what is new, if it does not come by itself."""


class DemonstrationFeed(Feed):
    def __init__(self, recording: Recording) -> None:
        super().__init__(Story(in_order(recording)))

    @property
    def status(self) -> str:
        return "demonstration"


class JournalFeed(Feed):
    """A run on disk, which another process may be writing."""

    def __init__(self, folder: Path) -> None:
        read_header(folder)  # Refuses a journal of which nothing can be shown.
        super().__init__(Story())
        self.folder = folder
        self._reader = JournalReader(folder)
        self.poll()

    @property
    def status(self) -> str:
        if self.error:
            return "unreadable"
        return "loading" if self.is_loading else "following" if self.is_growing else super().status

    def poll(self) -> None:
        if self.error:
            return
        run = self._reader.folder.name
        try:
            is_written = is_running(self._reader.folder)  # Asked first, or the last events could slip between.
            self.is_loading = self._read_slice()
            self.is_growing = is_written or self.is_loading
            return
        except JournalError as error:
            self.error = str(error)
        except OSError as error:
            self.error = f"cannot read the journal of run {run}: {error.strerror}"
        except KeyError as repl:
            self.error = f"the journal of run {run} is damaged: it speaks of {repl}, which never began"
        self.is_growing = self.is_loading = False

    def _read_slice(self) -> bool:
        """Whether there may be more."""
        deadline = time.monotonic() + _READING_SLICE
        for event in self._reader.read():
            self.story.add(event)
            if time.monotonic() > deadline:
                return True
        return False
