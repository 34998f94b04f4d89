"""The classifier keeps its promise whatever the labels are, and saves questions where they can be learned."""

import sys
from itertools import combinations

import numpy as np
import pytest

from repl_plan.errors import ReplPlanError, UsageError
from repl_plan.learning.classifier import labelling
from repl_plan.learning.classifier.embeddings import embed, require_extra
from repl_plan.learning.classifier.labelling import Served, label_batch
from repl_plan.learning.classifier.sampling import sample_size, vouched_for


def clusters(count, seed, spread=0.15):
    """Vectors around three axes, and the axis of each as its label."""
    random = np.random.default_rng(seed)
    labels = random.integers(3, size=count)
    vectors = np.eye(8)[labels] + spread * random.normal(size=(count, 8))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), labels.tolist()


async def label(vectors, answers, known=((), ()), *, agreement=0.9, risk=0.05, seed=0):
    """What is served, the rounds of questions, and how many served labels are wrong."""
    rounds = []

    async def ask(items):
        rounds.append(items)
        return [answers[item] for item in items]

    served = await label_batch(vectors, *known, ask, agreement=agreement, risk=risk, step=10, seed=seed)
    asked = [item for items in rounds for item in items]
    assert all(rounds) and len({*asked, *served.labels}) == len(asked) + len(served.labels)
    return served, rounds, sum(answers[item] != guess for item, guess in served.labels.items())


@pytest.mark.parametrize("tolerated", [0, 1, 2])
def test_the_sample_is_the_smallest_that_keeps_the_risk_for_any_number_of_wrong_guesses(tolerated):
    items, allowed, risk = 13, 3, 0.11

    def chance_of_breaking(size, wrong):
        broken = []
        for sample in combinations(range(items), size):
            end = vouched_for([rank for rank in sample if rank in wrong], tolerated, items)
            broken.append(sum(rank < end and rank not in sample for rank in wrong) > allowed)
        return np.mean(broken)

    def worst(size):
        return max(chance_of_breaking(size, range(items - count, items)) for count in range(items + 1))

    size = sample_size(items, allowed, tolerated, risk)
    assert worst(size) <= risk < worst(size - 1)


async def test_the_promise_holds_when_remembered_answers_hide_a_change():
    """Nothing but the sample can find these changes, and serving all would break the promise in every batch."""
    vectors, labels = clusters(150, seed=0)
    known = clusters(30, seed=1)
    broken = serving = 0
    for seed in range(100):
        changed = np.random.default_rng([seed, 1]).permutation(150)[:24]
        answers = [(label + (item in changed)) % 3 for item, label in enumerate(labels)]
        served, _, wrong = await label(vectors, answers, known, risk=0.2, seed=seed)
        broken += wrong > 15
        serving += bool(served.labels)
    assert serving > 50
    assert 0 < broken <= 0.2 * 100


async def test_repeated_tests_share_the_risk(monkeypatch):
    risks = []
    plan, test = labelling.cheapest_plan, labelling._test
    planned = []
    monkeypatch.setattr(labelling, "cheapest_plan", lambda *given: planned.append(given[-1]) or plan(*given))
    monkeypatch.setattr(labelling, "_test", lambda *given: risks.append(planned[-1]) or test(*given))
    vectors, labels = clusters(1500, seed=0)
    known_vectors, old_labels = clusters(30, seed=1)
    served, _, wrong = await label(vectors, labels, (known_vectors, [(label + 1) % 3 for label in old_labels]))
    assert len(risks) > 1 and sum(risks) <= 0.05
    assert served.labels and wrong <= 150


async def test_sorted_items_are_mostly_served_and_remembered_answers_save_more():
    vectors, labels = clusters(1000, seed=0, spread=0.25)
    vectors, labels = vectors[np.argsort(labels)], sorted(labels)
    first, _, wrong = await label(vectors, labels)
    assert len(first.labels) > 800 and wrong <= 100
    assert 0.9 * first.sampled <= first.agreed <= first.sampled
    assert (await label(vectors, labels))[0] == first

    later, rounds, wrong = await label(vectors, labels, clusters(300, seed=1, spread=0.25))
    assert len(later.labels) > len(first.labels) and wrong <= 100
    assert len(rounds) == 1


async def test_labels_that_cannot_be_learned_are_given_up_early():
    vectors, _ = clusters(2000, seed=0)
    served, rounds, _ = await label(vectors, np.random.default_rng(1).integers(3, size=2000).tolist())
    assert served == Served()
    assert sum(map(len, rounds)) < 2000 / 3


async def test_a_missing_label_is_a_disagreement():
    vectors, labels = clusters(300, seed=0)
    known = clusters(60, seed=1)
    assert (await label(vectors, labels, known))[0].labels
    assert (await label(vectors, [None] * 300, known))[0] == Served()
    assert (await label(vectors, [None] * 300))[0] == Served()


async def test_identical_items_with_one_label_are_served():
    served, _, wrong = await label(np.tile(np.eye(8)[0], (400, 1)), [7] * 400)
    assert len(served.labels) > 300 and not wrong


@pytest.mark.parametrize(("count", "agreement"), [(0, 0.9), (9, 0.9), (500, 1.0)])
async def test_nothing_is_asked_or_served_when_no_answer_may_differ(count, agreement):
    assert await label(*clusters(count, seed=0), agreement=agreement) == (Served(), [], 0)


def test_the_real_model_puts_like_texts_together():
    texts = ["my card was stolen", "someone took my credit card", "how long do I boil an egg", "", "\ud800 x" * 10**6]
    vectors = embed(texts, print)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert vectors[0] @ vectors[1] > 0.6 > 0.2 > vectors[0] @ vectors[2]

    notices = []
    assert np.array_equal(embed(texts[1:2], notices.append), vectors[1:2])
    assert not notices


def test_a_model_that_cannot_be_fetched_is_a_clear_error(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    notices = []
    with pytest.raises(ReplPlanError, match=r"^cannot load the embedding model Xenova/all-MiniLM-L6-v2: .+$"):
        embed(["a text"], notices.append)
    assert "downloading" in notices[0]


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(UsageError, match=r'pip install "repl-plan\[classifier\]"'):
        require_extra()
