"""Sending matplotlib's figures to the host, as images."""

import base64
import io
import sys
from typing import Any
from weakref import WeakKeyDictionary

from repl_plan.kernel.guest.fibers import running_fiber
from repl_plan.kernel.protocol import NeedsFigure

_DOTS_PER_INCH = 100

_last_sent: WeakKeyDictionary[Any, bytes] = WeakKeyDictionary()
_pending: list[Any] = []


def track(figure: Any) -> None:
    """A figure that a cell saves and closes should reach the notebook too."""
    _pending.append(figure)


def send_changed() -> None:
    """At the end of a cell, and at `show()`. Figures stay open, so a later cell can still save them."""
    fiber, registry = running_fiber(), sys.modules.get("matplotlib._pylab_helpers")
    if not (fiber and registry):
        return
    edited = [manager.canvas.figure for manager in registry.Gcf.get_all_fig_managers() if manager.canvas.figure.stale]
    figures, _pending[:] = dict.fromkeys(_pending + edited), []
    for figure in (each for each in figures if each.axes):
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=_DOTS_PER_INCH)
        figure.stale = False
        if _last_sent.get(figure) != image.getvalue():
            _last_sent[figure] = image.getvalue()
            fiber.ask(NeedsFigure(base64.b64encode(image.getvalue()).decode()))
