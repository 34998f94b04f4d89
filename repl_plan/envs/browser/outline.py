"""An accessibility tree as indented lines, such as `[11] [link] [About]`."""

from collections.abc import Iterator, Sequence
from typing import Any

Node = dict[str, Any] | str

_FIELDS = {"textbox", "searchbox", "spinbutton", "combobox", "slider"}
_STATES = ("checked", "selected", "pressed", "expanded", "disabled")


class Outline:
    """An element keeps its id for as long as Playwright keeps its reference."""

    def __init__(self) -> None:
        self._ids: dict[str, int] = {}

    def reference(self, element: int) -> str | None:
        return next((reference for reference, known in self._ids.items() if known == element), None)

    def lines(self, nodes: Sequence[Node], indent: str = "") -> Iterator[str]:
        for node in nodes:
            if isinstance(node, str):
                yield f"{indent}[text] [{_flat(node)}]"
            elif _is_mere_wrapper(node, has_siblings=len(nodes) > 1):
                yield from self.lines(node.get("children", ()), indent)
            else:
                yield indent + self._line(node)
                yield from self.lines(node.get("children", ()), indent + "  ")

    def _line(self, node: dict[str, Any]) -> str:
        role, name, text = node["role"], _flat(node.get("name", "")), _flat(node.get("text", ""))
        if role not in _FIELDS and not name:
            name, text = text, ""
        parts = [f"[{self._ids.setdefault(node['ref'], len(self._ids) + 1)}]"] if "ref" in node else []
        parts += [f"[{role}]", f"[{name}]"]
        parts += [f"value: {text}"] if text else []
        return " ".join([*parts, *(f"({state})" for state in _STATES if node.get(state))])


def _is_mere_wrapper(node: dict[str, Any], *, has_siblings: bool) -> bool:
    """A plain `div` may be all that sets one product's parts apart from the next one's."""
    groups = node["role"] == "generic" and has_siblings and len(node.get("children", ())) > 1
    return node["role"] in ("generic", "rowgroup") and not (groups or {"name", "text", "cursor"} & node.keys())


def _flat(text: str) -> str:
    """On one line, so that a page's text cannot pass for an element."""
    return " ".join(text.split())
