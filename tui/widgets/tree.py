"""The tree of REPLs."""

from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from repl_plan._util.text import printable
from repl_plan.journal.nodes import UNDER_WAY, Node, State

from ..feeds import Feed
from ..look import MUTED, STATES, compact
from .rows import Rows

_WIDE_ENOUGH_FOR_WORDS = 42


class ReplTree(Rows[Node]):
    def __init__(self, feed: Feed) -> None:
        super().__init__(self._row)
        self.is_following = True
        """Whether the cursor goes where the work is."""
        self._feed = feed
        self._moment = 0
        self._node_count = 0
        self._folded: set[Node] = set()

    def show_moment(self, moment: int) -> None:
        tree = self._feed.tree
        self._moment = moment
        wanted = self.current
        if self.is_following:
            held = self._feed.held if moment == tree.now else ()
            wanted = tree.nodes.get(held[0] if held else tree.active_repl.at(moment))
        if (node_count := tree.node_count.at(moment)) != self._node_count:
            self._node_count = node_count
            self._list_nodes()
        self._point_near(wanted)

    def state_of(self, node: Node) -> State:
        feed, state = self._feed, node.status.at(self._moment).state
        if state not in UNDER_WAY or self._moment < feed.tree.now:
            return state
        if not feed.is_growing:
            return "stopped"
        return "paused" if node.path in feed.held else "thinking" if node.path in feed.streaming else state

    def find(self, text: str) -> bool:
        """Go to the next REPL with this in its name, or in this state."""
        nodes = list(self._walk(skipping=set()))
        start = nodes.index(self.current) + 1 if self.current else 0
        for node in nodes[start:] + nodes[:start]:
            if text.casefold() in node.label.casefold() or text.casefold() == self.state_of(node):
                self.go_to(node)
                return True
        return False

    def go_to(self, node: Node) -> None:
        self._folded -= set(_ancestors(node))
        self._list_nodes()
        self._point_near(node)
        self.moved()

    def moved(self) -> None:
        self.is_following = False
        super().moved()

    def action_choose(self) -> None:
        if (node := self.current) and node.children:
            self._folded ^= {node}
            self._list_nodes()

    def _list_nodes(self) -> None:
        self.show(list(self._walk(skipping=self._folded)), self.cursor)

    def _walk(self, skipping: set[Node]) -> Iterator[Node]:
        pending = self._feed.tree.roots[::-1]
        while pending:
            if (node := pending.pop()).started_at <= self._moment:
                yield node
                if node.children and node not in skipping:
                    pending += reversed(node.children)

    def _point_near(self, node: Node | None) -> None:
        """At the node, or at its nearest ancestor that is on show."""
        while node and (node.started_at > self._moment or not self._folded.isdisjoint(_ancestors(node))):
            node = node.parent
        self.point_at(self.items.index(node) if node and node is not self.current else self.cursor)

    def _row(self, node: Node, width: int) -> Strip:
        """From bare segments, which is several times quicker than `Text`."""
        state, status = self.state_of(node), node.status.at(self._moment)
        mark, colour = STATES[state]
        word = f" {state:<8}" if width >= _WIDE_ENOUGH_FOR_WORDS else ""
        figures = f" {compact(status.calls):>2}x {compact(status.tokens):>5}"
        folded = f" +{len(node.children):,}" if node in self._folded else ""
        room = max(width - len(word) - len(figures) - len(mark) - 1, 2)
        guides = self._guides(node)[-(room // 2) :]
        name, room = printable(node.label) + folded, room - len(guides)
        name = set_cell_size(name, room) if cell_len(name) <= room else set_cell_size(name, room - 1) + "…"
        parts = (guides, MUTED), (mark, colour), (f" {name}", "none"), (word, colour), (figures, MUTED)
        return Strip([Segment(text, Style.parse(style)) for text, style in parts if text])

    def _guides(self, node: Node) -> str:
        def has_more(each: Node) -> bool:
            return each.next_sibling is not None and each.next_sibling.started_at <= self._moment

        above = ["│ " if has_more(each) else "  " for each in _ancestors(node) if each.parent]
        return "".join(reversed(above)) + ("" if not node.parent else "├ " if has_more(node) else "└ ")


def _ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)
