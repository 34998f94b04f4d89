"""Linux's own account of which files were touched, so that a large folder need not be gone through again.

inotify queues an event before the write returns. The libraries around it deliver from a thread, a moment later.
"""

import ctypes
import os
import struct
import sys
from contextlib import suppress
from functools import cached_property

import psutil

_ANY_CHANGE = 0xFCE  # Written, closed after writing, moved, created, deleted, or given other attributes.
_NOT_OF_ONE_FILE = 0x4000_0000 | 0xEC00  # Of a folder, of a mount, or the queue has overflowed.
_EVENT = struct.Struct("iIII")
_LOCAL_FILE_SYSTEMS = {"ext4", "xfs", "btrfs", "f2fs", "zfs", "tmpfs", "overlay"}
"""On any other, such as NFS, a file can change with no event."""


class Notifier:
    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None)
        self._queue = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC) if sys.platform == "linux" else -1
        self._folders: dict[int, str] = {}

    def follow(self, folder: str) -> None:
        if self._queue < 0:
            return
        number = self._libc.inotify_add_watch(self._queue, os.fsencode(folder), _ANY_CHANGE)
        with suppress(OSError):
            if number >= 0 and os.stat(folder).st_dev in self._local_devices:
                self._folders[number] = folder
                return
        self.close()

    def touched(self) -> set[str] | None:
        """The files since the last call. None if that is not known, or if a folder has changed too."""
        if self._queue < 0:
            return None
        events, start, paths = b"", 0, set()
        with suppress(BlockingIOError):
            while True:
                events += os.read(self._queue, 1 << 20)
        while start < len(events):
            number, mask, _, length = _EVENT.unpack_from(events, start)
            start += _EVENT.size + length
            name = events[start - length : start].rstrip(b"\0")
            if mask & _NOT_OF_ONE_FILE or number not in self._folders:
                return None
            paths.add(os.path.join(self._folders[number], os.fsdecode(name)))
        return paths

    def close(self) -> None:
        if self._queue >= 0:
            os.close(self._queue)
        self._queue = -1

    @cached_property
    def _local_devices(self) -> set[int]:
        devices = set()
        for mount in psutil.disk_partitions(all=True):
            with suppress(OSError):
                if mount.fstype in _LOCAL_FILE_SYSTEMS:
                    devices.add(os.stat(mount.mountpoint).st_dev)
        return devices
