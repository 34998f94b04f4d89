"""What a prompt is shown, and the ablations that change it."""

from pathlib import Path

import pytest

from repl_plan.pool.retrieval import Retrieval
from repl_plan.pool.store import Store
from repl_plan.prompt.history import Call
from repl_plan.settings import Settings
from tests.pool.making import fill, recording

MAIN = Call(repl="main", description="Count the ships.")
CHILD = Call(repl="main/double", description="Double it.")


def shown(pool, call=MAIN, domain="shop", **settings):
    """The nearest first."""
    with Store(pool) as store:
        return {
            each.id: each.call
            for each in Retrieval(store, domain, Settings(**settings), Path()).demonstrations(call)[::-1]
        }


def nearest(*args, **options):
    return next(iter(shown(*args, **options)))


def test_an_old_match_is_found_among_many_newer_calls(pool):
    others = (recording(f"n{n}", f"Count the crates in hall {n}.", domain="shop") for n in range(200))
    assert nearest(fill(pool, recording("old", domain="shop"), *others)) == "old#1"


def test_verified_runs_rank_higher_and_failed_ones_stay_out(pool):
    kinds = {"before": {}, "verified": {"verified": True}, "after": {}, "failed": {"failed": True}}
    fill(pool, *(recording(key, code=f"answer({key!r})", domain="shop", **kind) for key, kind in kinds.items()))
    assert list(shown(pool)) == ["verified#1", "after#1", "before#1"]


def test_a_child_sees_its_namesakes_and_a_domain_only_its_own(pool):
    fill(pool, recording("a", domain="shop", child="answer(4)"))
    assert list(shown(pool, CHILD)) == ["a#2"]
    assert "a#1" not in shown(pool, domain="general")


@pytest.mark.parametrize("name", ["double", "a", "a#2"])
def test_a_withheld_call_is_not_shown(pool, name):
    fill(pool, recording("a", domain="shop", child="answer(4)"))
    assert "a#2" not in shown(pool, CHILD, withhold=(name,))


def test_planted_bugs_repeat_and_leave_the_pool_alone(pool):
    call = Call(repl="main", description="put a hot egg in fridge.")
    sound = shown(pool, call, "alfworld")
    buggy = shown(pool, call, "alfworld", plant_bugs=True)
    assert all(buggy[key].cells[0].code != sound[key].cells[0].code for key in sound)
    assert buggy == shown(pool, call, "alfworld", plant_bugs=True)
    assert sound == shown(pool, call, "alfworld")


def test_without_children_no_demonstration_calls_one(pool):
    call = Call(repl="main", description="Write each of the years in Roman numerals.")
    assert nearest(pool, call, "general") == "roman#1"
    assert "roman#1" not in shown(pool, call, "general", children=False)
