from pathlib import Path

import pytest

import repl_plan
from repl_plan.kernel import sandbox
from repl_plan.settings import Settings


@pytest.fixture
def plan(monkeypatch):
    def plan(folder=".", abi=6, **settings):
        monkeypatch.setattr(sandbox, "landlock_abi", lambda: abi)
        notices = []
        return sandbox.plan_sandbox(Settings.from_keywords(settings), Path(folder), notices.append), "\n".join(notices)

    return plan


def test_a_missing_sandbox_is_announced_or_refused(plan):
    planned, said = plan(abi=0)
    assert not planned.has_landlock and "has no Landlock" in said
    planned, said = plan(abi=3)
    assert planned.has_landlock and said.startswith("a partial sandbox: ")
    assert plan(abi=0, sandbox="off") == (None, "")
    for abi in (0, 3):
        with pytest.raises(repl_plan.ReplPlanError, match="--sandbox require"):
            plan(abi=abi, sandbox="require")


def test_a_folder_with_private_things_is_withheld_and_the_run_says_so(plan, home):
    for folder, reason in [(Path.home(), "your home"), (home.parent, "REPL_PLAN_HOME"), (home / "runs", "inside it")]:
        planned, said = plan(folder)
        assert planned.write == [] and reason in said


def test_there_is_no_warning_about_a_folder_that_the_user_granted(plan, home):
    planned, said = plan(home.parent, allow_write=home.parent)
    assert (planned.write, said) == ([str(home.parent)], "")


def test_a_pool_in_the_working_folder_is_announced(plan):
    assert "cells can read and change it" in plan(pool="pool.sqlite")[1]


def test_a_path_that_does_not_exist_is_a_usage_error(plan):
    with pytest.raises(repl_plan.UsageError, match=r"--allow-read .*nowhere"):
        plan(allow_read="nowhere")
