"""What a prompt is shown, and the ablations that change it."""

from pathlib import Path

import pytest

from repl_plan.pool import retrieval
from repl_plan.pool.retrieval import Retrieval
from repl_plan.pool.similarity import Entry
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
    assert list(shown(pool))[:3] == ["verified#1", "after#1", "before#1"]
    assert "failed#1" not in shown(pool)


def test_a_child_sees_its_namesakes_and_a_domain_only_its_own(pool):
    fill(pool, recording("a", domain="shop", child="answer(4)"))
    assert list(shown(pool, CHILD)) == ["a#2", *shown(None, CHILD)]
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


def own(*args, **options):
    return [key for key in shown(*args, **options) if key.startswith("my")]


def test_in_general_a_run_keeps_to_its_folder_and_other_folders_do_not_crowd_it_out(pool):
    elsewhere = (recording(f"my-other-{n}", code=f"answer({n})", folder="/elsewhere") for n in range(60))
    fill(pool, recording("my-own", code="answer('own')", folder=str(Path.cwd())), *elsewhere)
    assert own(pool, domain="general") == ["my-own#1"]


def test_an_export_has_no_folder_and_its_import_is_shown_everywhere(command, pool):
    fill(pool, recording("my-run", folder="/elsewhere"))
    assert "elsewhere" not in command("pool", "export") + command("pool", "show", "my-run")
    command("pool", "export", "-o", "run.yaml")
    command("pool", "import", "run.yaml")
    assert own(pool, domain="general") == ["my-run#1"]


@pytest.mark.parametrize(
    ("task", "arguments", "is_shown"),
    [
        ("How many of the planets are there?", "", False),
        ("How many of the planets are there?", "planets = 'name,moons\\nMars,2'  # str, 2 lines", False),
        ("Which patients have asthma?", "", True),
        ("How many are over sixty?", "rows = 'name,age\\nZoe,61\\nIvo,40'  # str, 3 lines", True),
    ],
)
def test_a_users_run_is_shown_only_if_its_words_or_its_data_are_near(pool, task, arguments, is_shown):
    entry = recording("my-run", "How many of the patients are there?", "answer(len(rows))", domain="shop")
    entry.calls[0].arguments = "rows = 'name,age\\nZoe,61'  # str, 2 lines"
    call = Call(repl="main", description=task, arguments=arguments)
    assert ("my-run#1" in shown(fill(pool, entry), call)) == is_shown


def test_an_answer_that_a_verified_one_contradicts_is_left_out(pool):
    runs = [recording(f"my-{key}", code=f"answer({key!r})", verified=key == "a", domain="shop") for key in "abc"]
    runs[2].calls[0].answer = 2
    assert own(fill(pool, *runs)) == ["my-a#1", "my-b#1"]


@pytest.mark.parametrize(("observation", "expected"), [(None, []), ("A hall.", ["my-run#2"])])
def test_outside_an_environment_a_child_sees_only_calls_with_its_description(pool, observation, expected):
    fill(pool, recording("my-run", domain="shop", child="answer(4)", observation=observation))
    assert own(pool, Call(repl="main/double", description="Double it, as text.")) == expected


def test_the_full_prompt_has_starter_demonstrations_of_its_own(monkeypatch):
    def chosen(task, domain="general", *, full=True):
        with Store(None) as store:
            choose = Retrieval(store, domain, Settings(), Path()).demonstrations
            return [each.id for each in choose(Call(repl="main", description=task), full=full)]

    starter = {"general": (Entry("brief#1", MAIN, verified=True),)}
    monkeypatch.setattr(retrieval, "starter_entries", lambda domain: starter.get(domain, ()))
    assert chosen("Count the ships.") == ["brief#1"]
    starter["general.full"] = (Entry("full#1", MAIN, verified=True),)
    assert chosen("Count the ships.") == chosen("Count the ships.", "shop") == chosen("Bonjour") == ["full#1"]
    assert (chosen("Count the ships.", full=False), chosen("Bonjour", full=False)) == (["brief#1"], [])
