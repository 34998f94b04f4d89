"""The classifier behind --agreement: `python benchmarks/classifier.py ARCHIVE [single stream promise bargain tracer]`.

ARCHIVE is a tar file with banking77/ and clinc150/, as their authors publish them. People's labels stand for the model.
The last two parts need `pip install bargain tracer-llm`.
"""

import asyncio
import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from intents import load

from repl_plan.learning.classifier.labelling import label_batch

RISK = 0.05
STEP = 20
SEEDS = range(5)
# The data, its rows, the share of labels drawn at random, and the agreement.
JOBS = [
    ("clinc", 10_000, 0, 0.95),
    ("banking", 10_000, 0, 0.95),
    ("banking", 10_000, 0, 0.90),
    ("clinc", 10_000, 0.05, 0.95),
    ("clinc", 1_000, 0, 0.90),
]
HARD_LABELS = ("noisy", "sorted", "drifting", "unlearnable")
TRAINING_SHARES = (0.05, 0.1, 0.2, 0.4)


def rows(archive, name, count, noise, seed):
    vectors, labels = load(archive, name, "train")
    random = np.random.default_rng([seed, 1])
    chosen = random.permutation(len(labels))[:count]
    return vectors[chosen], with_noise(labels[chosen], noise, random)


def with_noise(labels, share, random):
    return np.where(random.random(len(labels)) < share, random.integers(labels.max() + 1, size=len(labels)), labels)


def label(vectors, labels, agreement, seed, known_vectors=(), known_labels=()):
    """The items that the model answers, the agreement of the whole batch, and the rounds of questions."""
    rounds = []

    async def ask(items):
        rounds.append(items)
        return labels[items].tolist()

    options = {"agreement": agreement, "risk": RISK, "step": STEP, "seed": seed}
    served = asyncio.run(label_batch(vectors, known_vectors, known_labels, ask, **options)).labels
    wrong = sum(labels[item] != guess for item, guess in served.items())
    asked = [item for item in range(len(labels)) if item not in served]
    return asked, (len(labels) - wrong) / len(labels), len(rounds)


def spread(shares):
    return f"{np.mean(shares):.1%} ({min(shares):.1%} to {max(shares):.1%})"


def single(archive):
    for *data, agreement in JOBS:
        start = time.process_time()
        runs = [label(*rows(archive, *data, seed), agreement, seed) for seed in SEEDS]
        asked, agreed, rounds = zip(*runs, strict=True)
        shares = [len(items) / data[1] for items in asked]
        print(
            f"{data} at {agreement}: asked {spread(shares)}, {shares[0]:.1%} with seed 0; agreement {spread(agreed)}; "
            f"{np.mean(rounds):.0f} rounds; {(time.process_time() - start) / len(SEEDS):.1f} s of CPU"
        )


def stream(archive):
    """Ten batches of new rows. Each knows what the model answered in those before it."""
    shares, agreements = np.zeros((2, 10, len(SEEDS)))
    for seed in SEEDS:
        vectors, labels = rows(archive, "clinc", 10_000, 0, seed)
        known = []
        for number, batch in enumerate(np.arange(10_000).reshape(10, -1)):
            asked, agreements[number, seed], _ = label(
                vectors[batch], labels[batch], 0.9, 10 * seed + number, vectors[known], labels[known].tolist()
            )
            known += batch[asked].tolist()
            shares[number, seed] = len(asked) / len(batch)
    for number in range(10):
        print(f"batch {number + 1}: asked {spread(shares[number])}; agreement {spread(agreements[number])}")


def promise(archive):
    """Each batch has 600 CLINC rows, and knows the labels of 300 others."""
    vectors, labels = load(archive, "clinc", "train")
    for kind in HARD_LABELS:
        broken, shares, agreements = 0, [], []
        for seed in range(50):
            random = np.random.default_rng([seed, 2])
            agreement = (0.9, 0.95)[seed % 2]
            chosen = random.permutation(len(labels))[:900]
            if kind == "sorted":  # So the known rows have labels that the batch mostly lacks.
                chosen = chosen[labels[chosen].argsort(kind="stable")]
            answers = labels[chosen]
            if kind == "noisy":
                answers = with_noise(answers, random.uniform(0.05, 0.2), random)
            elif kind == "drifting":  # From some row of the batch on, two domains swap their labels.
                drifted = (np.arange(900) >= random.integers(300, 700)) & (answers < 2)
                answers = np.where(drifted, 1 - answers, answers)
            elif kind == "unlearnable":  # A coin, from fair to so bent that one answer nearly keeps the promise.
                answers = (random.random(900) < random.uniform(1 - agreement, 0.5)).astype(int)
            known, batch = np.split(vectors[chosen], [300])
            asked, agreed, _ = label(batch, answers[300:], agreement, seed, known, answers[:300].tolist())
            broken += agreed < agreement
            shares.append(len(asked) / 600)
            agreements.append(agreed)
        print(f"{kind}: {broken} of 50 fell below P; asked {spread(shares)}; agreement {spread(agreements)}")


def beside(archive, serve):
    """A peer trains on the first rows of seed 0, and serves what it can of the rest. It may err as often as we may."""
    for *data, agreement in JOBS:
        vectors, labels = rows(archive, *data, seed=0)
        for share in TRAINING_SHARES:
            trained = round(share * len(labels))
            guesses, served = serve(vectors, labels, trained, 1 - (1 - agreement) / (1 - share))
            asked = 1 - served.sum() / len(labels)
            agreed = 1 - (guesses != labels[trained:])[served].sum() / len(labels)
            print(f"{data} at {agreement}, trained on {share:.0%}: asked {asked:.1%}; agreement {agreed:.1%}")


def bargain(archive):
    """It brings no classifier, so it gets a logistic regression."""
    from BARGAIN import BARGAIN_A, Oracle, Proxy
    from sklearn.linear_model import LogisticRegression

    def serve(vectors, labels, trained, target):
        model = LogisticRegression(C=100, max_iter=300).fit(vectors[:trained], labels[:trained])
        chances, truth = model.predict_proba(vectors[trained:]), labels[trained:]
        proxy, oracle = Proxy(verbose=False, max_workers=1), Oracle(verbose=False, max_workers=1)
        proxy.proxy_func = lambda item: (model.classes_[chances[item].argmax()], chances[item].max())
        oracle.oracle_func = lambda item, guess: (truth[item] == guess, truth[item])
        cascade = BARGAIN_A(proxy, oracle, target=target, delta=RISK, verbose=False, seed=0)
        guesses, asked = cascade.process(list(range(len(truth))), return_oracle_usage=True)
        return np.array(guesses), ~np.array(asked)

    beside(archive, serve)


def tracer(archive):
    """With its logistic regressions alone: its whole sweep of candidates is too slow to run twenty times."""
    from tracer import FitConfig, fit, load_router

    def serve(vectors, labels, trained, target):
        slow = ("sgd_log", "mlp_1h", "mlp_2h", "dt", "rf", "et", "gbt", "xgb")
        config = FitConfig(target, (target,), seed=0, verbose=False, skip_candidates=slow)
        with tempfile.TemporaryDirectory() as folder:
            traces = Path(folder, "traces.jsonl")
            lines = [json.dumps({"input": f"row {row}", "teacher": str(labels[row])}) for row in range(trained)]
            traces.write_text("\n".join(lines))
            if not fit(traces, folder, vectors[:trained], config).manifest.selected_method:
                return labels[trained:], np.zeros(len(labels) - trained, bool)
            routed = load_router(folder).predict_batch(vectors[trained:])
        return np.array([int(guess or -1) for guess in routed["labels"]]), routed["handled"]

    beside(archive, serve)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    parts = {part.__name__: part for part in (single, stream, promise, bargain, tracer)}
    for name in sys.argv[2:] or ("single", "stream", "promise"):
        parts[name](Path(sys.argv[1]))
