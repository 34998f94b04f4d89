"""The kernel's matplotlib backend: Agg, with figures that reach the host. Only matplotlib imports it."""

from typing import Any

from matplotlib import pyplot
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg

from repl_plan.kernel.guest import figures


class FigureManager(FigureManagerBase):
    def __init__(self, canvas: Any, num: int) -> None:
        super().__init__(canvas, num)
        figures.track(canvas.figure)

    def show(self) -> None:
        figures.send_changed()

    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        figures.send_changed()
        pyplot.close("all")


class FigureCanvas(FigureCanvasAgg):
    manager_class = FigureManager
