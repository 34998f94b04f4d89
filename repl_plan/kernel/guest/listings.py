"""`glob` and `os.walk` pass over a folder that they may not read, so a cell would take it for empty."""

import os
from typing import Any
from weakref import WeakSet

from repl_plan.kernel.guest.fibers import Fiber, running_fiber

_told: WeakSet[Fiber] = WeakSet()


def tell_if_denied(folder: Any) -> None:
    """Once in a cell."""
    fiber = running_fiber()
    if fiber is None or fiber.rules == 1 or fiber in _told or not isinstance(folder, str | bytes | os.PathLike):
        return
    try:
        os.close(os.open(folder, os.O_RDONLY | os.O_DIRECTORY))
    except PermissionError:
        _told.add(fiber)
        print(f"Permission denied: {os.fsdecode(folder)!r}, so a search finds nothing in it.")
    except OSError:
        pass
