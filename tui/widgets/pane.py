"""A scrolling pane that paints as little as it can. Painting is most of what a key press costs."""

from rich.console import Console
from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

CONSOLE = Console()


def strip_of(row: Text) -> Strip:
    return Strip(Text.assemble(row).render(CONSOLE))  # Assembling keeps the style of a text with no spans.


def fitted(row: Text, width: int) -> Strip:
    row = row.copy()
    row.truncate(width, overflow="ellipsis", pad=True)
    return strip_of(row)


class Pane(ScrollView, can_focus=True):
    """A scrolling view that repaints only the lines that changed."""

    ALLOW_MAXIMIZE = True

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.line_width = 0
        self._length = 0
        self._base_style = Style()
        self._painted: dict[int, Strip | None] = {}
        self._titles: tuple[Text | str, str] = "", ""

    def line_at(self, index: int) -> Strip:
        raise NotImplementedError

    def set_titles(self, above: Text | str, below: str = "") -> None:
        if (above, below) != self._titles:  # Setting one repaints the whole pane.
            self._titles = above, below
            self.border_title, self.border_subtitle = above, below

    def set_length(self, lines: int) -> None:
        self._length = lines
        # A new virtual size lays out the whole screen, so all lengths that fit count as one.
        fits = lines <= self.size.height and not self.styles.is_auto_height
        self.virtual_size = Size(0, 0 if fits else lines)

    def repaint_changes(self) -> None:
        if not self.is_running:  # A worker may finish while the app closes.
            return
        top = self.scroll_offset.y
        for y, painted in self._painted.items():
            if self._line_or_none(top + y) != painted:
                self.refresh(Region(0, y, self.size.width, 1))

    def on_resize(self) -> None:
        self._painted.clear()
        self.refresh()
        self.set_length(self._length)
        self.lay_out()

    def lay_out(self) -> None:
        """Fit the content to a new size."""

    def render_lines(self, crop: Region) -> list[Strip]:
        self._base_style, self.line_width = self.rich_style, self.scrollable_content_region.width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        strip = self._painted[y] = self._line_or_none(self.scroll_offset.y + y)
        if strip is None:
            return Strip.blank(self.line_width, self._base_style)
        return strip.adjust_cell_length(self.line_width, Style()).apply_style(self._base_style)

    def _line_or_none(self, index: int) -> Strip | None:
        return self.line_at(index) if index < self._length else None
