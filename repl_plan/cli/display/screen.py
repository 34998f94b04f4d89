"""Transcript lines in colour, above a status line. All text goes through `Text`, so none of it is markup."""

from collections.abc import Iterable
from typing import TextIO

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.syntax import Syntax
from rich.text import Text

from repl_plan import events
from repl_plan._util.text import counted, printable
from repl_plan.cli.display.batches import progress_text
from repl_plan.cli.display.transcript import Line
from repl_plan.prompt.history import name_of
from repl_plan.runtime.usage import Usage

_STYLES = {
    "call": "bold cyan",
    "prose": "italic",
    "code": "",
    "output": "",
    "error": "red",
    "answer": "bold green",
    "note": "dim",
}


class Screen:
    def __init__(self, file: TextIO) -> None:
        self._console = Console(file=file, highlight=False)
        self._python = Syntax("", "python", theme="ansi_dark")
        self._spinner = Spinner("dots" if self._console.encoding.startswith("utf") else "line")
        self._live = Live(self._spinner, console=self._console, transient=True, redirect_stdout=False)
        self._guide = "│ " if self._console.encoding.startswith("utf") else "| "
        self._usage = Usage()
        self._arriving = ""

    def show(self, lines: Iterable[Line]) -> None:
        for line in lines:
            body = self._python.highlight(line.text) if line.kind == "code" else Text(line.text, _STYLES[line.kind])
            body.rstrip()
            guides = self._guide * line.depth
            mark_style = "dim" if line.kind == "code" else _STYLES[line.kind]
            rows = body.wrap(self._console, max(self._console.width - len(guides + line.mark), 20))
            for number, row in enumerate(rows):
                mark = " " * len(line.mark) if number else line.mark
                self._console.print(Text.assemble((guides, "dim"), (mark, mark_style), row))

    def update_status(self, event: events.Event, batch: events.Progressed | None) -> None:
        match event:
            case events.Streamed():
                self._live.start()  # Not earlier: a first run's download draws its own progress.
                self._arriving = (self._arriving + event.text)[-60:]
            case events.Replied():
                self._live.start()
                self._usage = self._usage.plus(event)
                self._arriving = ""
            case events.Progressed():
                self._live.start()
            case events.RunFinished():
                self.close()
        if repl := getattr(event, "repl", None):
            spent = f"{counted(self._usage.calls, 'call')}, {counted(self._usage.tokens, 'token')}"
            arriving = " ".join(printable(self._arriving).split())
            status = f"{progress_text(batch)}  {spent}" if batch else f"{name_of(repl)}  {spent}  {arriving}"
            self._spinner.update(text=Text(status[: self._console.width - 3], "dim"))

    def close(self) -> None:
        self._live.stop()
