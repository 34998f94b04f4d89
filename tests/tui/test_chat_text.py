import base64
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from repl_plan.inputs.noted import without_notices
from repl_plan_tui.chat import mentions
from repl_plan_tui.chat.opening import with_inputs
from repl_plan_tui.tables import Table
from repl_plan_tui.widgets.markdown import markdown_lines
from repl_plan_tui.widgets.pictures import picture_lines


def rendered(text, width=60):
    return "\n".join(strip.text.rstrip() for strip in markdown_lines(text, width))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("**List<int>** and <b>this</b>", "List<int> and <b>this</b>"),
        ("[bank](http://other.test/x)", "bank (http://other.test/x)"),
        ("![chart](http://other.test/x.png)", "!chart (http://other.test/x.png)"),
        ("*one*\ntwo &#13; \x1b]0;title\x07", "one\ntwo \\x0d \\x1b]0;title\\x07"),
        ("      total\nLyon     12", "      total\nLyon     12"),
        ("42.", "42."),
        ("1984. A good year", " 1984 A good year"),
    ],
)
def test_markdown_loses_nothing_and_obeys_nothing(text, shown):
    assert rendered(text) == shown


def test_a_narrow_markdown_table_keeps_every_digit():
    assert rendered(f"| a | b |\n|-|-|\n| {'7' * 30} | {'8' * 30} |", 30).count("7") == 30


PIECES = [*"\n\n *_`#>-|[]()<!1.a\x1b\r\t", "```", "|-|\n", "&#27;", "<kbd>", "</kbd>", "](x)", "\ud800"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.integers(4, 40))
def test_any_text_renders_with_no_control_character_and_no_link(text, width):
    for strip in markdown_lines(text, width):
        assert strip.text.isprintable()
        assert not any(segment.style and segment.style.link for segment in strip)


def test_a_picture_keeps_its_shape_and_colours():
    image, file = Image.new("RGB", (400, 200), "red"), io.BytesIO()
    image.paste("blue", (200, 0, 400, 200))
    image.save(file, "PNG")
    lines = picture_lines(base64.b64encode(file.getvalue()).decode(), 40, 40)
    first, *_, last = lines[0]
    assert (len(lines), lines[0].cell_length) == (10, 40)
    assert (first.style.bgcolor.name, last.style.bgcolor.name) == ("#ff0000", "#0000ff")
    assert "cannot be read" in picture_lines("bm90", 40, 40)[0].text


def test_a_table_lines_up_its_figures_and_rounds_none():
    table = Table(["x", "day"], [[0.1 + 0.2, "2024-01-02T00:00:00"], [10.25, None], [1e-9, "[red]\x1b"], [7, "a\nb"]])
    lines = [table.line(row, table.layout(80)).plain.rstrip() for row in table.rows]
    assert lines == [" 0.30  2024-01-02", "10.25", "1e-09  [red]\\x1b", "    7  a b"]


def test_mentions_become_variables():
    Path("old").mkdir()
    for name in ("q1 sales.txt", "a.txt", "old/a.txt", "answer.txt"):
        Path(name).write_text(name)
    text = 'Join @"q1 sales.txt" (@a.txt, @old/a.txt), @a.txt and @answer.txt. Mail ann@a.txt; keep @property @gone.csv'
    task, inputs = with_inputs(text)
    assert list(without_notices(inputs)[0].values()) == ["q1 sales.txt", "a.txt", "old/a.txt", "answer.txt"]
    sales, new, old, answer = inputs
    assert task == (
        f"Join {sales} (q1 sales.txt) ({new} (a.txt), {old} (old/a.txt)), {new} (a.txt) and {answer} (answer.txt). "
        "Mail ann@a.txt; keep @property @gone.csv"
    )
    assert (sales, new) == ("q1_sales", "a")
    assert answer != "answer"
    assert with_inputs("Read @old/*.txt.") == ("Read files (old/*.txt).", {"files": [Path("old/a.txt").absolute()]})
    assert mentions.missing(text) == ["gone.csv"]
    assert mentions.completions("A") == ["a.txt", "answer.txt", "q1 sales.txt"]
    assert mentions.completions("old/") == ["old/a.txt"]
