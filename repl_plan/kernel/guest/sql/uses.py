"""What a query does with which columns."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sqlglot import exp, parse_one
from sqlglot.errors import ErrorLevel, SqlglotError

from repl_plan.kernel.guest.sql.rewriting import tokens_of

_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Neg)
_INEQUALITIES = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
_KEEPS_THE_VALUE = (exp.Paren, exp.Distinct, exp.Coalesce, exp.Abs, exp.Round)


@dataclass
class Uses:
    added: list[str] = field(default_factory=list)
    ordered: list[str] = field(default_factory=list)
    ranked: list[str] = field(default_factory=list)
    """Those whose largest values are wanted."""
    sought: list[tuple[str, str]] = field(default_factory=list)
    """Each with a value that it should equal."""
    set_against: list[tuple[str, str | bool]] = field(default_factory=list)
    bounded: list[tuple[str, str | None, bool]] = field(default_factory=list)
    """Each with the text, if it is one, that it should be above or below, and whether above."""
    selected: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    counts: bool = False
    counted_conditions: list[str] = field(default_factory=list)
    sums_up: bool = False
    """It adds up rows, or wants the largest."""


def tables_named(query: str) -> set[str]:
    if tree := tree_of(query):
        return {table.name.lower() for table in tree.find_all(exp.Table)}
    return {token.text.lower() for token in tokens_of(query)}


def uses_in(query: str) -> Uses:
    uses = Uses()
    for node in tree.walk(bfs=False) if (tree := tree_of(query)) else ():
        is_sum = isinstance(node, exp.Sum | exp.Avg) or (
            isinstance(node, exp.Anonymous) and node.name.lower() == "total"
        )
        is_top = isinstance(node, exp.Max) or (isinstance(node, exp.Ordered) and bool(node.args.get("desc")))
        uses.counts |= isinstance(node, exp.Count)
        if isinstance(node, exp.Count) and isinstance(node.this, exp.Predicate):
            uses.counted_conditions.append(node.this.sql("sqlite"))
        uses.sums_up |= is_sum or is_top
        if is_sum or isinstance(node, _ARITHMETIC):
            uses.added += [name for operand in node.iter_expressions() for name in _summands(operand)]
        if isinstance(node, exp.Literal) and node.is_string:
            uses.texts.append(node.name)
        if isinstance(node, (exp.Max, exp.Min, exp.Ordered, *_INEQUALITIES)) and isinstance(node.this, exp.Column):
            uses.ordered.append(name := node.this.name.lower())
            if is_top or (isinstance(node, exp.GT | exp.GTE) and node.expression.is_number):
                uses.ranked.append(name)
        if isinstance(node, exp.Column) and node.parent is tree:
            uses.selected.append(node.name.lower())
        if isinstance(node, exp.GT | exp.LT) and isinstance(node.this, exp.Column):
            text = node.expression.name if node.expression.is_string else None
            uses.bounded.append((node.this.name.lower(), text, isinstance(node, exp.GT)))
        if isinstance(node, (exp.EQ, exp.NEQ, exp.In, *_INEQUALITIES)):
            _note_comparison(node, uses)
    return uses


def tree_of(query: str) -> Any:
    """None for what the library cannot read. SQLite alone decides whether a query is valid."""
    try:
        return parse_one(query, read="sqlite", error_level=ErrorLevel.IMMEDIATE)
    except (SqlglotError, RecursionError):
        return None


def _summands(node: Any) -> Iterator[str]:
    """The columns whose cells it gives as they are."""
    if isinstance(node, exp.Column):
        yield node.name.lower()
    elif isinstance(node, exp.Case):
        for result in (*(branch.args["true"] for branch in node.args["ifs"]), node.args.get("default")):
            yield from _summands(result)
    elif isinstance(node, _KEEPS_THE_VALUE):
        for part in node.iter_expressions():
            yield from _summands(part)


def _note_comparison(node: Any, uses: Uses) -> None:
    operands = list(node.iter_expressions())
    column = next((each for each in operands[:2] if isinstance(each, exp.Column) and not each.this.quoted), None)
    if column is None:
        return
    name = column.name.lower()
    for other in operands:
        # A name that is still in double quotes is no column's, so SQLite takes it as a text.
        is_text = other.is_string or (isinstance(other, exp.Column) and other.this.quoted)
        uses.texts += [other.name] * is_text
        if isinstance(node, exp.EQ | exp.NEQ | exp.In) and (
            is_text or (isinstance(other, exp.Literal) and other.is_int)
        ):
            uses.sought.append((name, other.name))
        if not isinstance(node, exp.In) and (is_text or isinstance(other, exp.Boolean)):
            uses.set_against.append((name, other.name if is_text else other.this))
