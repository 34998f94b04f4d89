"""What the full screens share."""

from typing import TYPE_CHECKING, ClassVar, cast

from textual.binding import Binding, BindingType
from textual.screen import Screen

if TYPE_CHECKING:
    from ..app import ReplPlanApp


class AppScreen(Screen[None]):
    @property
    def repl_plan_app(self) -> "ReplPlanApp":
        return cast("ReplPlanApp", self.app)


class FullScreen(AppScreen):
    """One with no prompt, so that letters can be keys."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "app.help", "Help"),
        Binding("q", "app.quit", "Quit"),
        Binding("n", "app.new_task", "New", show=False),
        Binding("d", "app.switch_theme", show=False),
    ]
