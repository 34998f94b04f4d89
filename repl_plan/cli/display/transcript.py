"""A run's events as the lines of a tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from repl_plan import events
from repl_plan._util import folders
from repl_plan._util.text import counted, dollars, one_line, printable
from repl_plan.cli.display.batches import batched_rows, served_text
from repl_plan.journal.writer import figure_paths
from repl_plan.kernel.protocol import MAIN
from repl_plan.prompt.history import item_root, lineage, name_of
from repl_plan.result import Result
from repl_plan.runtime.toolbox import as_code

Kind = Literal["call", "prose", "code", "output", "error", "answer", "note"]

_BRIEF_LINES: dict[Kind, int] = {"prose": 12, "code": 24, "output": 6, "error": 4}
_BRIEF_WIDTH = 200
_BRIEF_PARAGRAPH = 1_000
_FULL_WIDTH = 10_000


@dataclass(frozen=True)
class Line:
    depth: int
    kind: Kind
    mark: str
    text: str

    def __str__(self) -> str:
        return f"{'| ' * self.depth}{self.mark}{self.text}".rstrip()


class Transcript:
    """With `full`, nothing is left out, and each cell has its id."""

    def __init__(self, *, full: bool) -> None:
        self._full = full
        self._run = ""
        self._recipe = ""
        self._origin: events.Origin = "model"
        self._described: dict[tuple[str, ...], str] = {}
        self._held: dict[str, list[Line]] = {}

    def lines(self, event: events.Event) -> list[Line]:
        """Children that run in parallel are held back until they answer, so that each reads as one block."""
        lines = list(self._lines(event))
        if isinstance(event, events.RunFinished):
            return [*self.rest(), *lines]
        if not (item := item_root(getattr(event, "repl", MAIN))):
            return lines
        self._held.setdefault(item, []).extend(lines)
        return self._held.pop(item) if isinstance(event, events.CallFinished) and event.repl == item else []

    def rest(self) -> list[Line]:
        held, self._held = self._held, {}
        return [line for lines in held.values() for line in lines]

    def _lines(self, event: events.Event) -> Iterator[Line]:
        names = lineage(getattr(event, "repl", MAIN))
        depth = len(names)
        match event:
            case events.RunStarted(run=run) | events.RunResumed(run=str(run)):
                self._run = run
                if isinstance(event, events.RunStarted):
                    self._recipe = event.recipe["name"] if event.recipe else ""
            case events.CallStarted(repl="main"):
                yield from self._block(0, "call", "main: ", event.description)
                yield from self._block(1, "note", "", event.arguments)
            case events.CallStarted():
                yield from self._block(depth - 1, "call", "", f"{name_of(event.repl)}({self._short(event.arguments)})")
                yield from self._description(names, event)
            case events.CellStarted():
                self._origin = event.origin
                if self._full:
                    yield Line(depth, "note", "", f"[{event.repl}:{event.step}] {event.origin}")
                elif event.origin in ("skill", "continued", "method", *events.VALUE_ORIGINS):
                    yield Line(depth, "note", "", f"({self._named(event.origin)})")
                    return
                yield from self._block(depth, "prose", "", event.prose)
                yield from self._block(depth, "code", ">>> ", event.code)
            case events.Replied(purpose="method"):
                yield from self._block(depth, "note", f"{event.subject}: ", event.text)
            case events.Replied() if self._full and event.model:
                cost = f"{counted(event.prompt_tokens + event.completion_tokens, 'token')}, {dollars(event.cost)}"
                yield from self._block(depth, "note", "", f"({event.purpose} from {event.model}: {cost})")
            case events.Acted():
                yield from self._block(depth, "note", "act: ", event.action.action)
            case events.ToolStarted() if self._full or self._recipe or self._origin != "method":
                yield from self._block(depth, "note", "tool: ", self._short(as_code(event)))
            case events.Interjected():
                yield from self._block(depth, "note", f"typed into {event.into}: ", event.code)
            case events.Remarked():
                yield from self._block(depth, "call", "user: ", event.text)
            case events.CellFinished():
                yield from self._block(depth, "output", "", event.output)
                for path in figure_paths(folders.run_folder(self._run), event):
                    yield Line(depth, "note", "figure: ", printable(str(path)))
                yield from self._block(depth, "error", "! ", event.error or "")
            case events.CallFinished(error=str(reason)):
                yield from self._block(depth, "error", "failed: ", reason)
            case events.CallFinished(answer=answer) if answer is not None:
                yield from self._block(depth, "answer", "=> ", self._short(repr(answer)))
            case events.Batched():
                rows = batched_rows(event, _FULL_WIDTH if self._full else 70)
                yield from self._block(depth, "call", "", "\n".join(rows))
                yield from self._description((*names, event.name), event)
            case events.Classified() if self._full:
                yield from self._block(depth, "note", "", event.claim)
            case events.Recovered():
                yield from (Line(1, "note", "", row) for row in printable(event.note).splitlines())
            case events.RunFinished():
                yield Line(0, "note", "", summary(event.result))
            case events.Notice():
                yield Line(0, "note", "", printable(event.text))

    def _description(self, names: tuple[str, ...], call: events.CallStarted | events.Batched) -> Iterator[Line]:
        """Only if it is new."""
        about = "" if call.description == names[-1] else call.description
        about = f"{about} -> {self._short(call.returns)}".lstrip() if call.returns else about
        if about and self._described.get(names) != about:
            self._described[names] = about
            yield from self._block(len(names), "note", "# ", about)

    def _named(self, origin: events.Origin) -> str:
        return printable(self._recipe) if self._recipe and origin == "method" else origin

    def _short(self, text: str) -> str:
        return text if self._full else one_line(text, 120)

    def _block(self, depth: int, kind: Kind, mark: str, text: str) -> Iterator[Line]:
        rows = printable(text.rstrip().expandtabs(4)).splitlines()
        if not self._full:
            most = _BRIEF_LINES.get(kind, 6)
            if len(rows) > most:
                rows[most // 2 : 1 - most // 2] = [f"... {len(rows) - most + 1} more lines"]
            width = _BRIEF_PARAGRAPH if kind == "prose" else _BRIEF_WIDTH
            rows = [row if len(row) <= width else row[:width] + "..." for row in rows]
        for number, row in enumerate(rows):
            yield Line(depth, kind, " " * len(mark) if number else mark, row)


def cause(result: Result) -> str:
    """Of a run that did not finish."""
    return printable(f"{'unsure' if result.status == 'unsure' else 'error'}: {result.error}")


def summary(result: Result) -> str:
    tokens = counted(result.prompt_tokens + result.completion_tokens, "token")
    parts = [
        "" if result.success is None else "success" if result.success else "no success",
        counted(result.repls, "REPL"),
        counted(result.model_calls, "model call"),
        counted(result.skill_calls, "skill call") if result.skill_calls else "",
        served_text(result.served_by),
        counted(result.actions, "action") if result.actions else "",
        f"{tokens} (estimated)" if result.tokens_estimated else tokens,
        f"{result.cached_tokens:,} cached" if result.cached_tokens else "",
        dollars(result.cost) if result.model_calls else "",
        f"{result.seconds:.1f} s",
    ]
    shares = [
        f"{name}: {counted(each['model_calls'], 'call')}, {dollars(each['cost'])}"
        for name, each in result.models.items()
    ]
    named = "; ".join(shares if len(shares) > 1 else result.models)
    models = f" ({named})" if shares else ""
    return printable(f"run {result.run} {result.status}: {', '.join(filter(None, parts))}{models}")
