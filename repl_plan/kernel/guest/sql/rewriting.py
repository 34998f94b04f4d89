"""From what a query's writer means to what SQLite needs for that."""

import re
from collections.abc import Container, Iterator

from repl_plan.kernel.guest.sql.tables import plain_name

TEXT_LITERAL = r"'(?:[^']|'')*'|\"[^\"]*\""

_FRAME = r"(?:rows|range|groups)\s+(?:between|unbounded|current|\d)"
_TOKEN = re.compile(rf"(?is){TEXT_LITERAL}|/\*.*?\*/|--[^\n]*|order\s+by\b|{_FRAME}|\w+|.")
_AFTER_AN_ORDER = re.compile(rf"(?i)[);]|limit|{_FRAME}")


def with_plain_names(query: str, columns: Container[str]) -> str:
    """SQLite takes a header in double quotes, such as "Unit Price", for a text if no column has that very name."""
    tokens = _TOKEN.findall(query)
    return "".join(name if each[0] == '"' and (name := plain_name(each)) in columns else each for each in tokens)


def for_sqlite(query: str) -> str:
    """Division is true, and an empty cell is never the smallest."""
    tokens = (" " if each.startswith(("--", "/*")) else each for each in _TOKEN.findall(query))
    divided = ("* 1.0 /" if each == "/" else each for each in tokens)
    return "".join([*_with_nulls_last(divided), *divided])  # What follows a stray bracket is for SQLite to refuse.


def _with_nulls_last(tokens: Iterator[str]) -> Iterator[str]:
    """Up to the bracket that closes the present one."""
    is_ordering = term_needs_it = False
    for token in tokens:
        if (is_end := _AFTER_AN_ORDER.fullmatch(token)) or token == ",":
            yield " NULLS LAST " * term_needs_it
            is_ordering = term_needs_it = is_ordering and not is_end
        yield token
        match token.lower().split():
            case ["order", "by"]:
                is_ordering = term_needs_it = True
            case ["nulls"]:
                term_needs_it = False
            case ["("]:
                yield from _with_nulls_last(tokens)
            case [")"]:
                return
    yield " NULLS LAST" * term_needs_it
