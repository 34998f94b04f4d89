"""`repl-plan pool`, and what a run leaves in the pool."""

import json
from pathlib import Path

import pytest

from repl_plan.pool.recording import Skill
from repl_plan.pool.store import Store
from tests.learning.labelling import Labeller, tickets
from tests.pool.making import fill, ids, recording, states
from tests.support import play, script_file

DOUBLE = "answer(get_args() * 2)"


@pytest.fixture
def ships(pool):
    fill(pool, recording("ab12", domain="shop", child=DOUBLE), recording("ab34", "Weigh the cargo.", failed=True))


def test_reading_an_empty_pool_shows_the_starter_and_creates_nothing(command, pool):
    listed = command("pool", "list")
    assert "roman" in listed and "find_and_take" in listed
    assert "to_roman" in command("pool", "show", "roman")
    assert not pool.exists()


def test_list_and_show(ships, command):
    listed = json.loads(command("pool", "list", "--domain", "shop", "--json"))
    assert [each["id"] for each in listed["demonstrations"]] == ["ab12"]
    assert "Count the ships." in command("pool", "show", "ab1")
    assert DOUBLE in command("pool", "show", "double")
    assert "ab34" in command("pool", "show", "ab", code=2)


def test_list_puts_the_users_own_first(ships, command):
    command("pool", "pin", "double", "--domain", "shop")
    names = [line.split()[0] for line in command("pool", "list").splitlines()]
    assert names[:3] == ["ab12", "ab34", "double"] and "spam" in names[3:]
    listed = json.loads(command("pool", "list", "--json"))
    assert (listed["demonstrations"][0]["id"], listed["skills"][0]["name"]) == ("ab12", "double")


def test_show_describes_a_function_with_too_many_calls_to_keep(command, pool):
    with Labeller() as server:
        server.solve(tickets(1_000), domain="support", pool=pool)
    command("pool", "correct", "topic", "parcel 3", "billing")
    assert command("pool", "show", "topic").splitlines()[:3] == [
        "# function topic -> Literal['billing', 'other'], in support",
        "#     The ticket's topic.",
        "# 1,000 answers, 999 by model, 1 by person",
    ]


@pytest.mark.parametrize("action", ["show", "pin", "unpin", "accept", "remove", "export"])
@pytest.mark.parametrize("name", ["nothing", "", "\udcff"], ids=ascii)
def test_an_unknown_entry_is_refused(ships, command, pool, action, name):
    assert command("pool", action, name, code=2).startswith("error:")
    assert ids(pool) == ["ab12", "ab34"]


def test_search_needs_every_word(ships, command):
    assert command("pool", "search", "ship", "count").startswith("ab12#1")
    assert command("pool", "search", "ships", "cargo") == ""


@pytest.mark.parametrize("text", ["ships OR cargo", "ships NOT cargo", "shi*", "text:ships", "NEAR(ships)", "-hull"])
def test_operators_are_plain_text(ships, command, text):
    assert command("pool", "search", text, "--domain", "shop") == ""


@pytest.mark.parametrize("text", ['"ships', "ships'", "(ships", "^ships", "ships;--"])
def test_stray_punctuation_is_harmless(ships, command, text):
    assert "ab12#1" in command("pool", "search", text)


def test_pin_unpin_and_remove(ships, command, pool):
    for action, name, state in [
        ("pin", "double", "pinned"),
        ("unpin", "double", "unpinned"),
        ("pin", "ab12#2", "pinned"),
    ]:
        command("pool", action, name)
        assert states(pool) == {"double": state}
    command("pool", "remove", "double")
    assert (states(pool), ids(pool)) == ({}, ["ab12", "ab34"])
    command("pool", "pin", "double")
    command("pool", "remove", "ab12")
    assert (states(pool), ids(pool)) == ({}, ["ab34"])


def test_pinning_needs_a_named_domain(command):
    assert "--domain" in command("pool", "pin", "to_roman", code=2)


def test_the_starter_pool_can_be_turned_off_but_not_removed(command, pool):
    assert "--withhold" in command("pool", "remove", "roman", code=2)
    assert "unpin" in command("pool", "remove", "heat", code=2)
    command("pool", "unpin", "heat")
    assert states(pool, "alfworld") == {"heat": "unpinned"}


def test_accept_verifies_a_run(ships, command):
    command("pool", "accept", "ab34")
    assert "verified: true" in command("pool", "show", "ab34")


def test_export_and_import_lose_nothing_but_the_pins(command, pool):
    fill(pool, recording("a", "Café\u00a0", domain="shop", verified=True, skills=[Skill(name="double", code=DOUBLE)]))
    command("pool", "export", "-o", "team.yaml")
    assert command("pool", "export") == Path("team.yaml").read_text()
    for _ in range(2):
        command("pool", "import", "team.yaml", "--pool", "other.sqlite")
    again = command("pool", "export", "--pool", "other.sqlite")
    assert again.replace("  state: imported\n", "") == Path("team.yaml").read_text() != again


def test_one_malformed_file_imports_nothing(command, pool):
    Path("a.yaml").write_text(command("pool", "export", "roman"))
    Path("b.yaml").write_text("version: 1\nid: b\ncalls: 3\n")
    assert "b.yaml, line 3" in command("pool", "import", ".", code=2)
    assert ids(pool) == []


def test_the_command_line_learns_and_runs_remove_erases(command, pool, home):
    solve = ["solve", "Count the zeppelins.", "--model", script_file(["answer(7)"]), "--json"]
    command(*solve, "--no-learn")
    assert not pool.exists()
    kept, apart = (json.loads(command(*solve, *flags))["run"] for flags in ([], ["--pool", "apart.sqlite"]))
    assert (ids(pool), ids(Path("apart.sqlite"))) == ([kept], [apart])
    command("runs", "remove", kept, apart)
    assert not (home / "runs" / kept).exists()
    for file in [*home.glob("pool.sqlite*"), *Path().glob("apart.sqlite*")]:
        assert b"zeppelin" not in file.read_bytes()


def test_python_uses_only_a_pool_that_it_is_given(pool):
    fill(pool, recording("a", code="answer('private')"))
    assert "private" not in play("answer(2)", task="Count the ships.").prompts()[0]
    assert ids(pool) == ["a"]
    given = play("answer(2)", task="Count the ships.", pool=pool)
    assert "private" in given.prompts()[0]
    assert ids(pool) == ["a", given.result.run]


def test_a_policy_that_is_pinned_again_keeps_to_its_level(command, pool):
    policies = [Skill(name="main", caller=level, code=f"answer({level!r})", state="verified") for level in "AB"]
    fill(pool, recording("ab12", domain="shop", skills=policies))
    command("pool", "unpin", "main", "--domain", "shop")
    command("pool", "pin", "main", "--domain", "shop")
    with Store(pool) as store:
        assert {(each.caller, each.state) for each in store.skills("shop")} == {("A", "pinned"), ("B", "pinned")}


def test_runs_remove_reaches_the_pool_of_a_resume(command):
    stopped = play("answer(7)", max_calls=0).result.run
    command("resume", stopped, "--model", script_file(["answer(7)"]), "--pool", "later.sqlite")
    assert ids(Path("later.sqlite")) == [stopped]
    command("runs", "remove", stopped)
    assert ids(Path("later.sqlite")) == []
