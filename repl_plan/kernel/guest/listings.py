"""`glob` and `os.walk` pass over a folder that they may not read, so a cell would take it for empty."""

from weakref import WeakSet

from repl_plan.kernel.guest.fibers import Fiber, running_fiber

_told: WeakSet[Fiber] = WeakSet()


def tell_denied(folder: str) -> None:
    """Once in a cell."""
    fiber = running_fiber()
    if fiber and fiber not in _told:
        _told.add(fiber)
        print(f"Permission denied: {folder!r}, so a search finds nothing in it.")
