"""Running a query over a REPL's variables."""

import re
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from functools import lru_cache, partial
from typing import Any

from repl_plan.kernel.guest import tidying
from repl_plan.kernel.guest.readers.columns import whole
from repl_plan.kernel.guest.sql import doubts
from repl_plan.kernel.guest.sql.rewriting import for_sqlite, with_plain_names
from repl_plan.kernel.guest.sql.tables import Cell, Table, fold, tables_in
from repl_plan.kernel.guest.sql.uses import tables_named, uses_in
from repl_plan.kernel.guest.values import QueryResult

_STEPS_BETWEEN_SIGNALS = 100_000


def run_query(query: str, variables: Mapping[str, Any], doubted: set[str]) -> QueryResult:
    """A doubt is raised once, and then joins `doubted`, so that a query which was meant so can run."""
    tables = tables_in(variables, tables_named(query))
    query = with_plain_names(query, {name for table in tables for name in table.columns})
    try:
        rows = rows_of(query, tables)
        uses = uses_in(query)
        found = [*doubts.about_values(uses, tables), *doubts.about_forms(uses, tables), *doubts.about_counts(uses)]
        found += doubts.about_neighbours(uses, tables, is_empty=not rows)
        # The others stand only if they change the result.
        about_text = doubts.about_text(uses, tables)
        if about_text and any(
            rows != rows_of(query, [table.with_words_as(other, names) for table in tables])
            for other, names in ((lambda _: None, set(about_text)), (_other_figure, set(uses.added)))
        ):
            found += about_text.values()
        about_totals = list(doubts.about_totals(uses, tables))
        if about_totals and rows != rows_of(query, [table.without_totals() for table in tables]):
            found += about_totals
    except sqlite3.Error as error:
        if error.args == ("interrupted",):
            raise KeyboardInterrupt from None
        raise ValueError(doubts.explained(str(error), tables or tables_in(variables))) from None
    if new := [each for each in dict.fromkeys(found) if each not in doubted]:
        doubted.update(new)
        raise ValueError(" ".join(new))
    tidying.note(f"sql, table {table.name}: {note}" for table in tables for note in table.notes)
    return QueryResult(whole(row[0]) if len(row) == 1 else tuple(map(whole, row)) for row in rows)


def _other_figure(text: str) -> str:
    """SQLite adds `about 1200` as 0, so leaving it out would not show that it counts."""
    return f"987654321 {text}" if re.search(r"\d", text) else text


def rows_of(query: str, tables: list[Table]) -> list[Any]:
    with closing(sqlite3.connect(":memory:")) as database, closing(sqlite3.connect(":memory:")) as plain:
        database.create_collation("people", _compare)
        database.create_collation("ids", lambda first, second: _compare(first, second) or _sign(first, second))
        database.create_function("like", 2, partial(_like, plain))
        database.set_progress_handler(lambda: 0, _STEPS_BETWEEN_SIGNALS)  # Or no interrupt would reach a long query.
        for table in tables:
            _load(table, database)
        database.execute("PRAGMA query_only = 1")  # A change would be lost with this copy.
        return database.execute(for_sqlite(query)).fetchall()


def _load(table: Table, database: sqlite3.Connection) -> None:
    declared = (f"{name} {_declaration(cells)}" for name, cells in table.columns.items())
    database.execute(f"CREATE TABLE {table.name} ({', '.join(declared)})")
    database.executemany(f"INSERT INTO {table.name} VALUES ({', '.join('?' * len(table.columns))})", table.rows)


def _declaration(cells: list[Cell]) -> str:
    texts = {cell for cell in cells if isinstance(cell, str)}
    if all(isinstance(cell, str | None) for cell in cells):
        kind = "TEXT"
    else:  # A numeric column would make 7 of the text 007.
        kind = "" if any(re.fullmatch(r"\s*[-+]?\.?\d[\d.eE]*\s*", text) for text in texts) else "NUMERIC"
    return f"{kind} COLLATE {'ids' if _are_ids(texts) else 'people'}"


def _are_ids(texts: set[str]) -> bool:
    """Codes in which case counts: most mix it as no word does, or two with digits differ only in it."""
    words = [text for text in texts if re.fullmatch(r"[!-~]+", text)]
    mixed = [word for word in words if re.search(r"[a-z]\d*[A-Z]", word) and not re.fullmatch(r"([A-Z][a-z]+)+", word)]
    coded = [word for word in words if re.search(r"\d", word)]
    has_twins = any(len(set(map(str.lower, each))) < len(each) for each in (mixed, coded))
    return has_twins or len(set(mixed) & set(coded)) * 2 > len(texts)


def _like(plain: sqlite3.Connection, pattern: object, value: object) -> Any:
    """SQLite's own LIKE, on folded texts. It takes no collation."""
    texts = [fold(each) if isinstance(each, str) else each for each in (value, pattern)]
    return plain.execute("SELECT ? LIKE ?", texts).fetchone()[0]


def _compare(first: str, second: str) -> int:
    return _sign(_order(first), _order(second))


def _sign(left: Any, right: Any) -> int:
    return int(left > right) - int(left < right)


@lru_cache(100_000)
def _order(text: str) -> tuple[list[str | float], str]:
    """The numbers in a text count by their value, so that `9 km` comes before `10 km`."""
    parts = re.split(r"([0-9]+(?:,[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?)", folded := fold(text))
    return [float(part.replace(",", "")) if index % 2 else part for index, part in enumerate(parts)], folded
