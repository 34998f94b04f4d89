"""Reading a function's answers from a reply."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repl_plan.chat import Reply
from repl_plan.prompt.direct_replies import read_values

LABELS, TRUTH = ["billing", "other"], [False, True]


@pytest.mark.parametrize(
    ("text", "count", "choices", "values"),
    [
        ('"billing"', 1, LABELS, {0: "billing"}),
        ("**Billing**.", 1, LABELS, {0: "billing"}),
        ("It is not billing", 1, LABELS, {}),
        ("Yes.", 1, TRUTH, {0: True}),
        ("<think>true?</think>\n```json\nfalse\n```", 1, TRUTH, {0: False}),
        ("I cannot tell.", 1, None, {}),
        ("NaN", 1, None, {}),
        ("```python\nanswer(1)\n```", 1, None, {}),
        ("NEEDS_CODE", 2, None, {0: "NEEDS_CODE", 1: "NEEDS_CODE"}),
        ('"billing"', 2, LABELS, {}),
        ('Here you are: {"2": "other", "1": "Billing"}', 2, LABELS, {0: "billing", 1: "other"}),
        ("{1: True, 2: None}", 2, None, {0: True, 1: None}),
        ("1. billing\n2) other\n3: perhaps", 3, LABELS, {0: "billing", 1: "other"}),
        ('{"1": true, "1": false, "2": true}', 2, TRUTH, {}),
        ('{"0": true, "1": false}', 2, TRUTH, {}),
        ("[true, false]", 2, TRUTH, {}),
    ],
)
def test_only_what_is_beyond_doubt_is_read(text, count, choices, values):
    assert read_values(Reply(text), count, choices) == values


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(VALUES | st.sampled_from(["```\nx\n```", "<think>", "1. a\n2. b", "a/b"]), min_size=1, max_size=4),
    st.booleans(),
)
def test_any_json_values_come_back_in_their_places(values, is_indented):
    said = dict(enumerate(values, start=1)) if len(values) > 1 else values[0]
    text = json.dumps(said, indent=2 if is_indented else None)
    assert read_values(Reply(text), len(values), None) == dict(enumerate(values))
