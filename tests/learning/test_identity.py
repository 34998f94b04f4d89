"""A function keeps its identity, and with it its answers and corrections."""

import json
import random
from pathlib import Path

import pytest

import repl_plan
from repl_plan.chat import Reply
from repl_plan.prompt.direct_replies import read_values
from tests.fake_openai import FakeOpenAI
from tests.learning.labelling import JOB, TOPIC, Labeller, items_in, labels, right, tickets
from tests.support import cell, cli

AGAIN = "answer(parallel(topic, tickets))"
LINES = tickets(3)


class Planner(Labeller):
    """`main` is its next cell, and `verdict` its reply when it is offered an earlier description."""

    def __init__(self, direct=labels):
        self.main, self.verdict, self.offers = JOB, "same", []

        def reply(request):
            if items := items_in(request):
                return self.direct(items)
            if "Describe topic" in (asked := request["messages"][-1]["content"]):
                self.offers.append(asked)
                return self.verdict
            return cell(self.main)

        self.direct = direct
        FakeOpenAI.__init__(self, reply)
        self.settings = {"model": "openai:fake", "base_url": self.url, "context": 32_000}


@pytest.fixture
def pool(home):
    return home / "pool.sqlite"


@pytest.mark.parametrize("count", [3, 150])
@pytest.mark.parametrize("is_reopened", [False, True])
def test_a_follow_up_asks_for_no_item_and_keeps_a_correction(pool, count, is_reopened):
    lines = tickets(count)
    with Planner() as model, repl_plan.Session(inputs={"tickets": lines}, pool=pool, **model.settings) as session:
        first = session.solve("Label the tickets.")
        cli("pool", "correct", "topic", lines[-1], "other")
        model.main, model.requests = AGAIN, []
        with repl_plan.Session(after=first.run) as reopened:
            later = (reopened if is_reopened else session).solve("Save the labels.")
        assert (model.asked, later.warnings) == ([], [])
        assert later.answer == [*first.answer[:-1], "other"] != first.answer
        assert "The ticket's topic." in model.offers[0] and "That task was: Label the tickets." in model.offers[0]
    assert json.loads(cli("replay", later.run).stdout) == later.answer


@pytest.mark.parametrize(("main", "verdict"), [(AGAIN, "The topic. A refund is other."), (JOB, "same")])
def test_a_task_that_changes_the_rule_never_gets_the_old_answers(main, verdict):
    with Planner() as model, repl_plan.Session(inputs={"tickets": LINES}, **model.settings) as session:
        session.solve("Label the tickets.")
        model.main, model.verdict, model.requests = main, verdict, []
        session.solve("Now a refund is other.")
        assert model.asked == sorted(LINES) and "Now a refund is other." in str(model.requests[-1])


@pytest.mark.parametrize("main", [AGAIN, JOB])
def test_after_a_stop_only_the_rest_is_paid_for(main):
    with Planner() as model, repl_plan.Session(inputs={"tickets": tickets(30)}, **model.settings) as session:
        assert session.solve("Label the tickets.", max_calls=2).status == "limit"
        model.main, model.requests = main, []
        assert session.solve("Go on.").answer == list(map(right, tickets(30)))
        assert len(model.asked) == 5


def corrected(model, pool, *rows):
    model.solve(LINES, domain="support", pool=pool)
    for row in rows:
        assert cli("pool", "correct", "topic", row, "other").returncode == 0


def test_next_weeks_model_is_offered_the_domains_function_and_may_call_it_undeclared(pool):
    with Planner() as model:
        corrected(model, pool, LINES[1])
        model.main = AGAIN
        played = model.solve(LINES, "Sort this week's tickets.", domain="support", pool=pool)
        assert "topic(ticket) -> Literal['billing', 'other']: The ticket's topic." in played.prompts()[0]
        assert (played.answer, model.asked, played.result.warnings) == (["other", "other", "billing"], [], [])
        model.main = JOB.replace("topic", "label")
        [warning] = model.solve(LINES, "Sort them.", domain="support", pool=pool).result.warnings
        assert "none of the domain's functions that have corrections: topic" in warning


def test_a_correction_crosses_a_rewording_where_the_model_answers_as_before(pool):
    with Planner() as model:
        model.main = job = JOB.replace('"other"]', '"other", "legal"]')
        corrected(model, pool, LINES[1], LINES[2])
        model.main = job.replace("The ticket's topic.", "What the ticket is about.")
        model.direct = lambda items: labels(items, lambda each: "legal" if each == LINES[2] else right(each))
        for asked in (sorted(LINES), []):
            played = model.solve(LINES, domain="support", pool=pool)
            assert (played.answer, model.asked) == (["other", "other", "legal"], asked)
            assert not asked or "topic('refund 2') is now 'legal', not 'other'" in played.result.warnings[0]
    assert "against the earlier correction other" in cli("pool", "answers", "topic").stdout.splitlines()[1]


def test_it_does_not_cross_in_general_or_to_another_type(pool):
    with Planner() as model:
        corrected(model, pool, LINES[1])
        model.main = JOB.replace('"other"]', '"other", "legal"]')
        played = model.solve(LINES, domain="support", pool=pool)
        assert played.answer[1] == "billing" and "does not use 1 correction" in played.result.warnings[0]


def test_two_servers_with_one_name_each_have_their_own_answers(pool):
    with Labeller() as first, Labeller(lambda items: labels(items, lambda _: "other")) as second:
        first.solve(LINES, domain="support", pool=pool)
        assert second.solve(LINES, domain="support", pool=pool).answer == ["other"] * 3
        assert first.solve(LINES, domain="support", pool=pool).result.served_by["memory"] == 3


def test_a_models_rows_do_not_become_a_persons_by_being_imported(pool, tmp_path):
    with Planner() as model:
        model.solve(tickets(20), domain="support", pool=pool)
        cli("pool", "correct", "topic", "refund 1", "other")
        cli("pool", "answers", "topic", "-o", "theirs.csv")
        model.solve(["parcel 99"], domain="support", pool=tmp_path / "mine.sqlite")
    done = cli("pool", "correct", "topic", "--from", "theirs.csv", "--pool", tmp_path / "mine.sqlite")
    assert "Kept 1 correction" in done.stderr


def test_digits_that_a_person_added_to_a_text_are_corrections(pool):
    main = TOPIC.replace('Literal["billing", "other"]', "str") + AGAIN
    with Labeller(lambda items: labels(items, {"a": "3.1", "b": "7", "c": "0.50"}.get), main) as model:
        model.solve(["a", "b", "c"], domain="support", pool=pool)
    text = cli("pool", "answers", "topic").stdout
    Path("edited.csv").write_text(text.replace('"3.1"', '"3.10"').replace('"7"', '"007"').replace('"0.50"', "0.5"))
    assert "Kept 2 corrections" in cli("pool", "correct", "topic", "--from", "edited.csv").stderr


def miscounted(dice, answers):
    """The numbers and answers of a reply with items skipped or repeated, and then perhaps numbered anew."""
    pairs = list(enumerate(answers, start=1))
    is_skipping = dice.random() < 0.5
    for _ in range(dice.randint(1, 2)):
        place = dice.randrange(len(pairs))
        pairs[place : place + 1] = [] if is_skipping else [pairs[place]] * 2
    first = dice.choice([None, 0, 1, 2])
    return pairs if first is None else list(enumerate((answer for _, answer in pairs), start=first))


@pytest.mark.parametrize("form", ["{{{}}}", "{}"])
def test_a_reply_that_may_have_lost_its_count_gives_no_answer(form):
    dice = random.Random(0)
    for _ in range(300):
        answers = [f"answer {number}" for number in range(dice.randint(3, 25))]

        def text(pairs):
            return form.format(",\n".join(f'"{number}": "{answer}"' for number, answer in pairs))

        assert read_values(Reply(text(enumerate(answers, start=1))), len(answers), None) == dict(enumerate(answers))
        assert read_values(Reply(text(miscounted(dice, answers))), len(answers), None) == {}


def test_a_server_that_skips_an_item_and_renumbers_the_rest_spoils_no_answer(pool):
    with Labeller(lambda items: labels(items[:2] + items[3:] if len(items) == 25 else items)) as model:
        for _ in range(2):
            assert model.solve(tickets(25), domain="support", pool=pool).answer == list(map(right, tickets(25)))
