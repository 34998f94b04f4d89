"""What may become a skill. The cells run in this process, so that many can be tried."""

from copy import deepcopy
from dataclasses import replace

import pytest

from repl_plan.kernel.guest.values import to_bounded_json
from repl_plan.learning.evidence import is_new_evidence, nominates
from repl_plan.learning.shapes import shape
from repl_plan.pool.recording import Sample

TEXTS = ["Lunch at noon?", "The quarterly report is attached here.", "call me", "We won the 'big' match today!\nYes"]
ROWS = [{"id": number, "text": text} for number, text in enumerate(TEXTS)]
NUMBERS = [3, 8, 21, 40]
LISTS = [[3, 1], [10, 4, 7], [25, 20, 6, 9]]
LONG_TEXTS = [" ".join(f"{letter}{number}" for number in range(1_000 + ord(letter))) for letter in "abc"]


class Letter:
    def __init__(self, text):
        self.text = text


def sample(code, argument):
    answers, actions = [], []
    live = deepcopy(argument)
    exec(code, {"get_args": lambda: live, "answer": lambda value=None: answers.append(value), "act": actions.append})
    result = to_bounded_json(answers[0])
    return Sample(shape=shape(code), inputs=to_bounded_json(argument), result=result, actions=actions)


def is_promoted(body, arguments):
    """After any of the calls, as in a run."""
    code, kept = f"x = get_args()\n{body}", []
    for argument in arguments:
        if is_new_evidence(new := sample(code, argument), kept):
            kept.append(new)
            if nominates(code, kept):
                return True
    return False


@pytest.mark.parametrize(
    "body",
    [
        "answer(True)",
        "answer()",
        "answer([])",
        "answer(x)",
        "answer(x[:6])",
        "answer(x[:6] + '...')",
        "answer(x + '.')",
        "answer(repr(x))",
        "answer(x.split()[0])",
        "answer([x, 'ham'])",
        "answer([False] * len(x))",
        "answer(len(x) > 0)",
        "answer({x: False})",
        "answer({'text': x, 'spam': False})",
        "answer({'size': len(x), 'spam': False})",
        "answer({'size': len(x), 'faults': []})",
        "answer({'size': len(x), 'fault': None})",
        "answer({'size': len(x), 'best': x})",
        "answer({'size': len(x), x: [5]})",
        "answer({x: {'size': len(x), 'stars': 5}})",
        "answer({x: 'ham', x + '#': len(x)})",
        "answer([len(x) + n for n in range(len(x))] + [5])",
        "answer([len(x) + n for n in range(300)] + [5])",
        "answer(f'{x} is fine')",
        "answer(f'{x.upper()}: ham')",
        "answer(f'ham{len(x)}')",
        "answer(f'{len(x)} 👍')",
        "stars = 5\nanswer(f'{x.upper()} {stars}')",
        "answer(str((len(x), True)))",
        "import json\nanswer(json.dumps([x, False]))",
        "class Verdict:\n    spam = False\nanswer(Verdict())",
        "answer(False for _ in x)",
        "import random\nanswer(random.random())",
        "from random import uniform\nanswer(uniform(0, 1))",
        "import datetime\nanswer(str(datetime.datetime.now()))",
        "answer(hash(x) % 1000)",
        "act('look')\nanswer(True)",
        "act(f'examine {x}')\nanswer(True)",
        "act(f'examine {x}')\nanswer({'item': x, 'edible': 'yes'})",
    ],
)
def test_a_verdict_on_text_is_not_promoted(body):
    assert not is_promoted(body, TEXTS)


@pytest.mark.parametrize(
    ("body", "arguments"),
    [
        ("answer(x[0])", LISTS),
        ("answer(x)", LISTS),
        ("answer(float(x))", NUMBERS),
        ("answer(str(x))", NUMBERS),
        ("answer(x['id'])", ROWS),
        ("answer(x | {'spam': False})", ROWS),
        ("answer(next(iter(x)))", [{"a": 1}, {"b": 1}, {"c": 1}]),
        ("x['spam'] = False\nanswer(len(x['text']))", ROWS),
        ("seen = x\nseen.append('ham')\nanswer(len(seen) * 100)", LISTS),
        ("answer('positive' if x.strip() else 'neutral')", [" ", *TEXTS]),
        ("answer(True if len(x) > 7 else None)", TEXTS),
        ("answer(x[2000:2020])", LONG_TEXTS),
        ("answer(x[-1])", [list(range(size)) for size in (300, 400, 500)]),
        ("answer(x[-1][0])", [[[n] for n in range(size, 2 * size)] for size in (110, 120, 130)]),
        ("answer(x.text)", [Letter(text) for text in TEXTS]),
        ("answer(x * 2)", [3, 8]),
        ("answer(x * 2)", [3, 8, 3, 8, 3]),
    ],
)
def test_copies_guards_and_hidden_verdicts_are_not_promoted(body, arguments):
    assert not is_promoted(body, arguments)


@pytest.mark.parametrize(
    ("body", "arguments"),
    [
        ("answer(x * 2)", NUMBERS),
        ("answer(x * x)", [0, 1, 2, 3]),
        ("answer(x * 2)", [0, 1, 2]),
        ("answer(x / 2)", NUMBERS),
        ("answer(x % 2 == 0)", NUMBERS),
        ("answer('even' if x % 2 == 0 else 'odd')", NUMBERS),
        ("answer(f'${x * 1.2:.2f}')", NUMBERS),
        ("answer(divmod(x, 7))", NUMBERS),
        ("import math\nanswer({'root': math.sqrt(x), 'square': x * x})", NUMBERS),
        ("def f(n):\n    return n * f(n - 1) if n else 1\nanswer(f(x))", NUMBERS),
        ("answer(len(x.split()))", TEXTS),
        ("answer(len(x.split()))", LONG_TEXTS),
        ("print('THE', x)\nanswer(x.upper())", ["the cat", "the dog", "the hen"]),
        ("answer(x[::-1])", TEXTS),
        ("answer('-'.join(x.lower().split()))", TEXTS),
        ("answer({word: len(word) for word in x.split()})", TEXTS),
        ("import re\nanswer(float(re.search(r'[\\d.]+', x)[0]))", ["$3.50", "12 EUR", "total 7"]),
        ("total = 0\nfor n in x:\n    total += n\nanswer(total)", LISTS),
        ("out = []\nfor n in x:\n    out.append(n * 100)\nanswer(out)", LISTS),
        ("act(f'go to {x}')\nanswer()", TEXTS),
        ("act(f'go to {x}')\nanswer('Done.')", TEXTS),
        ("act(f'clean {x}')\nanswer(x)", TEXTS),
    ],
)
def test_a_computation_is_promoted(body, arguments):
    assert is_promoted(body, arguments)


DOUBLE = "answer(get_args() * 2)"
DOUBLES = [sample(DOUBLE, number) for number in NUMBERS]


@pytest.mark.parametrize(
    "objection",
    [sample("answer(10)", 5), replace(DOUBLES[0], shape=None), replace(DOUBLES[0], result=7)],
    ids=["other code", "an error or a second cell", "another result"],
)
def test_one_call_blocks_promotion_even_from_a_failed_run(objection):
    assert nominates(DOUBLE, DOUBLES)
    assert is_new_evidence(objection, DOUBLES)
    assert not nominates(DOUBLE, [replace(objection, counts=False), *DOUBLES])


def test_failed_runs_earn_nothing():
    assert not nominates(DOUBLE, [replace(each, counts=False) for each in DOUBLES])
