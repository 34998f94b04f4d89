"""Reading what a description lists for each answer."""

import json
import random

import pytest

from repl_plan.chat import Reply
from repl_plan.prompt.subjects import read_answers, subjects_in

TEAMS = ["billing", "delivery", "other"]
DELIVERY = "delivery: parcels, delays"


@pytest.mark.parametrize(
    "line",
    [
        "billing: invoices, refunds and late fees.",
        "    billing: invoices, refunds, or late fees",
        "- billing: invoices, refunds, late fees\r",
        '* "billing": invoices, refunds, and late fees.',
        "1. **Billing**: invoices, refunds, late fees, etc.",
        "billing: invoices, refunds, late\n    fees\n",
        "other: anything else.\nbilling: invoices, refunds, late fees",
    ],
)
def test_a_list_is_read_as_people_write_it(line):
    assert subjects_in(f"Which team gets it:\n{line}\n{DELIVERY}", TEAMS) == {
        **dict.fromkeys(["invoices", "refunds", "late fees", "billing"], "billing"),
        **dict.fromkeys(["parcels", "delays", "delivery"], "delivery"),
        "other": "other",
    }


@pytest.mark.parametrize(
    "line",
    [
        "",
        "billing: angry and overcharged",
        "billing: invoices, but not quotes",
        "billing: refunds, if over $50",
        "billing: invoices, refunds. Never quotes",
        "billing: invoices, refunds,\n    except those of postage",
        "billing: invoices, refunds\nRefunds go nowhere",
        "billing: invoices, refunds\n\nbig refunds go nowhere",
        "billing: invoices, refunds.\nIf a refund is over $500, it is other.",
        "The team. Large refunds are other.\nbilling: invoices, refunds",
        "The team. billing: invoices, refunds\nother: jobs, press",
        "billing: all payments, other than refunds and fees",
        "billing: invoices, excluding refunds and fees",
        "billing: invoices, no refunds and fees",
        "billing: $5,000 and more",
        "billing: the customer wants some money back, invoices",
    ],
)
def test_a_rule_is_not_taken_for_a_list(line):
    assert subjects_in(f"{line}\n{DELIVERY}", TEAMS) == {}


def test_words_joined_by_or_stay_one_subject():
    subjects = subjects_in(f"billing: invoices, late or missing payments\n{DELIVERY}", TEAMS)
    assert subjects["late or missing payments"] == "billing"
    assert "late" not in subjects


def test_a_word_with_two_meanings_is_no_subject():
    subjects = subjects_in(f"billing: invoices, Delays, delivery, Other\n{DELIVERY}", TEAMS)
    assert subjects == {"invoices": "billing", "parcels": "delivery"} | {team: team for team in TEAMS}


def test_any_description_leaves_each_answer_its_own_meaning():
    chance, words = random.Random(0), [*TEAMS, "Billing", "fees", "vans", "and", "or", "not", ":", ""]
    with_subjects = 0
    for _ in range(500):
        description = "\n".join(f"{team}: {', '.join(chance.choices(words, k=3))}" for team in TEAMS[:2])
        subjects = subjects_in(description, TEAMS)
        with_subjects += bool(subjects)
        assert set(subjects.values()) <= set(TEAMS)
        for said, meant in (subjects | {team: team for team in TEAMS}).items():
            assert read_answers(Reply(json.dumps(said)), 1, TEAMS, description) == [meant]
            assert said not in TEAMS or said == meant
    assert with_subjects > 50
