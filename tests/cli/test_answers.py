"""Answers as a terminal shows them."""

import re
import sys

import pytest

from repl_plan.cli.running import report
from repl_plan.evaluate.results import Outcome
from repl_plan.evaluate.summary import summarise, table
from repl_plan.result import Result


@pytest.fixture
def shown(capsys, monkeypatch):
    def shown(answer, *, is_terminal=True):
        monkeypatch.setenv("COLUMNS", "40")
        monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
        report(Result(run="1", status="finished", answer=answer), as_json=False)
        return [line.rstrip() for line in re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out).splitlines()]

    return shown


def test_a_table_is_drawn_with_its_text_as_text(shown):
    rows = [{"city": "[red]Graz", "n": 5}, {"city": "\x1b]0;\u202e", "n": 1200}]
    header, _, *lines = shown(rows)
    assert [header, *lines] == ["city               n", "[red]Graz          5", "\\x1b]0;\\u202e   1200"]
    assert shown(rows[:1], is_terminal=False) == ['[{"city": "[red]Graz", "n": 5}]']


def test_a_wide_or_long_table_loses_nothing(shown):
    assert shown([{f"c{n}": n for n in range(30)}])[1].split() == [str(n) for n in range(30)]
    assert shown([{"n": n} for n in range(6_000)])[1:] == [str(n) for n in range(6_000)]


def test_markdown_is_rendered_and_hides_nothing(shown):
    text = "## Sales\n\n**Up** in <east>\nsee [it](http://x.example) &#x202e;\n\n```sh\nls\n```"
    lines = [line.strip() for line in shown(text) if line]
    assert lines == ["Sales", "Up in <east>", "see it (http://x.example) &#x202e;", "ls"]
    assert shown(text, is_terminal=False) == text.splitlines()


@pytest.mark.parametrize("text", ["# Squares.\nx = 2**3 + 4**2", "a_b *c*\n  d", "**Ranks** are:\n\n1. a\n7. b"])
def test_other_text_is_printed_as_it_is(shown, text):
    assert shown(text) == text.splitlines()


def test_an_environments_kind_shows_as_text():
    outcome = Outcome(0, "a\x1b[2J\u202e\nb", "A task.", Result(run="1", status="finished"))
    assert "a\\x1b[2J\\u202e b" in table(summarise([outcome]))
