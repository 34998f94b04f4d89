"""What the displays make of events."""

import io
import json
from itertools import count

from repl_plan import Result, events
from repl_plan.cli.display.brief import BriefTranscript
from repl_plan.cli.display.screen import Screen
from repl_plan.cli.display.transcript import Transcript
from repl_plan.journal.run_tree import RunTree
from repl_plan.pool.recording import Recording
from repl_plan.prompt.history import Call, Cell
from repl_plan.replay.demonstration import events_of
from repl_plan.replay.notebook import to_notebook
from repl_plan_tui.event_text import event_text, result_text
from repl_plan_tui.feeds import Feed
from repl_plan_tui.playhead import Playhead
from repl_plan_tui.widgets.bars import headline

PROSE = "[red]First[/] I <b>look</b>."
WITH_PROSE = Recording(id="a", calls=[Call(repl="main", description="Look.", cells=[Cell(code="x", prose=PROSE)])])


def progressed(done, total, failed=0, batch="main/1", repl="main", left=240):
    return events.Progressed(repl=repl, batch=batch, done=done, failed=failed, total=total, seconds_left=left)


def child(repl, error=None, inside=()):
    place = {"repl": repl, "call": 1}
    about = {"description": "Label it.", "returns": "bool", "arguments": "'x'"}
    yield events.CallStarted(**place, **about, caller="main", values=None, observation=None)
    yield events.CellStarted(**place, step=1, code="answer(True)", origin="model")
    yield from inside
    yield events.CallFinished(**place, answer=True, error=error)


def batch(total, failing=(), path="main/1", repl="main", nested=0):
    yield progressed(0, total, batch=path, repl=repl)
    for index in range(total):
        item = f"{path}.{index}/label"
        inside = batch(nested, path=f"{item}/1", repl=item) if nested else ()
        yield from child(item, "refused" if index in failing else None, inside)
        yield progressed(index + 1, total, sum(each <= index for each in failing), path, repl)


def printed(history, transcript=None):
    transcript = transcript or BriefTranscript(clock=lambda: 0)
    return [str(line) for event in history for line in transcript.lines(event)]


SAMPLE = ["| label('x')", "| | # Label it. -> bool", "| | >>> answer(True)", "| | => True"]


def test_a_batch_is_a_sample_its_first_failures_and_a_count():
    failures = [f"| label failed on item {index}: refused" for index in (5, 6, 7)]
    assert printed(batch(1_200, range(5, 10))) == [*SAMPLE, *failures, "| parallel: 1,200 of 1,200, 5 failed"]
    assert printed(batch(30), Transcript(full=True)).count("| | => True") == 30


def test_nested_batches_stay_out_and_the_next_batch_has_its_own_sample():
    lines = printed([*batch(20, nested=20), *batch(2, path="main/2")])
    assert lines == [*SAMPLE, "| parallel: 20 of 20", SAMPLE[0], *SAMPLE[2:], "| parallel: 2 of 2"]


def test_plain_output_gives_the_count_less_and_less_often():
    now = 0
    transcript, lines = BriefTranscript(clock=lambda: now), []
    for now in range(100):
        lines += printed([progressed(now, 20_000)], transcript)
    assert lines == [f"| parallel: {done} of 20,000, 4 min left" for done in (5, 15, 35, 75)]


def test_a_batch_that_is_cut_short_says_so():
    end = events.CellFinished(repl="main", call=1, step=1, output="", error="TimeoutError")
    assert printed([progressed(3, 9), end]) == ["| parallel: 3 of 9, stopped", "| ! TimeoutError"]


def test_a_terminal_and_the_app_keep_the_count_in_one_line(monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    progress, wanted = progressed(1_250, 20_000, 3), "parallel: 1,250 of 20,000, 3 failed, 4 min left"
    assert printed([progress], BriefTranscript(has_status_line=True, clock=count(step=100).__next__)) == []
    screen = Screen(terminal := io.StringIO())
    screen.update_status(progress, progress)
    screen.close()
    assert wanted in terminal.getvalue()
    feed = Feed([next(events_of(WITH_PROSE)), progress, progressed(1, 2, batch="main/1.7/1")])
    assert wanted in headline(feed, Playhead(feed)).plain
    feed.add(progressed(20_000, 20_000))
    assert "parallel" not in headline(feed, Playhead(feed)).plain


def test_prose_is_shown_as_text():
    history = list(events_of(WITH_PROSE))
    assert printed(history) == ["main: Look.", f"| {PROSE}", "| >>> x"]
    assert f"| {PROSE}" in printed(history, Transcript(full=True))
    assert PROSE in [text.plain for text in event_text(RunTree(history), history[2], 100)]
    assert "".join(json.loads(to_notebook(history))["cells"][-2]["source"]) == f"```text\n{PROSE}\n```"


def test_the_app_shows_return_types_and_warnings():
    assert next(event_text(RunTree(), next(child("main/label")), 100)).plain == "call 1  Label it. -> bool"
    result = Result(run="a", status="finished", warnings=["[b]unread"])
    assert result_text(result).plain == "\nrun finished\nwarning: [b]unread"
