"""`repl-plan teach` with a file of cells."""

import asyncio
import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from repl_plan.errors import ReplPlanError
from repl_plan.methods.teaching import CellFile
from tests.support import cli, play

LESSON = """# A lesson.
# %% Step 1: call it
n = double(21)

# %% double: Twice the number.
answer(get_args() * 2)
# %% main
answer(n)
"""

names = st.sampled_from(["main", "double", "größe"])
descriptions = st.text("ab :%#").map(str.strip)
rows = st.lists(st.sampled_from(["x = 1", "    y = '# %%'", "", "# note", "%time x"]), max_size=3)
codes = rows.map(lambda middle: "\n".join(["if x:", *middle, "    pass"]))


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(names, descriptions, codes), min_size=1), st.integers(0, 2))
def test_cells_come_back_as_written(cells, gap):
    async def check():
        for name, description, code in cells:
            assert (await file.describe(None, None, name, "")).text == (description or name)
            assert (await file.next_cell(None, SimpleNamespace(name=name))).code == code
        with pytest.raises(ReplPlanError, match=f"line {text.count(chr(10)) + 1}: .* last"):
            await file.next_cell(None, SimpleNamespace(name="main"))

    text = "".join(f"# %% {name}: {description}\n{code}\n" + "\n" * gap for name, description, code in cells)
    file = CellFile(text + "# %% last\npass", "lesson.py")
    asyncio.run(check())


@pytest.mark.parametrize("title", ["Some title", "Setup", "1. Load: the data", "[markdown]"])
def test_a_title_names_no_repl(title):
    file = CellFile(f"# %% {title}\nanswer(1)", "lesson.py")
    assert asyncio.run(file.describe(None, None, "child", "")).text == "child"


def test_a_lesson_is_verified_and_shown_to_the_model(home):
    Path("lesson.py").write_bytes(LESSON.replace("\n", "\r\n").encode("utf-8-sig"))
    result = json.loads(cli("teach", "Double 21.", "--from", "lesson.py", "--domain", "shop", "--json").stdout)
    assert (result["answer"], result["model_calls"]) == (42, 0)
    assert "verified: true" in cli("pool", "show", result["run"]).stdout
    played = play("answer(double(4))", children={"double": "answer(8)"}, pool=home / "pool.sqlite", domain="shop")
    assert all(text in played.prompts("double")[0] for text in ("Twice the number.", "get_args() * 2"))


def test_a_lesson_may_come_from_a_pipe():
    assert cli("teach", "Double 21.", input=LESSON).stdout == "42\n"


@pytest.mark.parametrize(("lesson", "code", "word"), [("# notes", 2, "no cell"), ("x = 1", 1, "answer()")])
def test_an_unfinished_lesson_is_not_verified(lesson, code, word):
    done = cli("teach", "Count zeppelins.", "--domain", "shop", input=lesson)
    assert done.returncode == code
    assert word in done.stderr.splitlines()[-1]
    assert "verified" not in cli("pool", "list", "--domain", "shop").stdout
