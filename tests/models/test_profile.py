from types import SimpleNamespace

import pytest

from repl_plan.chat import Reply
from repl_plan.models.specs import load_model
from repl_plan.profile import Profile, profile_of


@pytest.mark.parametrize(
    ("spec", "base_url", "context", "expected"),
    [
        ("openai:gpt-5.4-mini", None, 8_000, (True, False, 25)),
        ("anthropic:claude", None, 8_000, (True, False, 25)),
        ("openrouter:any", None, 8_000, (False, False, 5)),
        ("openai:gpt-5.4-mini", "http://127.0.0.1:1/v1", 8_000, (False, False, 5)),
        ("ollama:any", None, 32_000, (False, True, 25)),
        ("local:HuggingFaceTB/SmolLM3-3B", None, None, (False, False, 1)),
    ],
)
def test_only_a_makers_own_host_is_known_to_be_capable(spec, base_url, context, expected):
    profile = profile_of(load_model(spec, base_url=base_url, context=context, api_key="key", notify=print))
    assert (profile.is_capable, profile.suits_full_prompt, profile.batch_size("topic", None)) == expected


def test_a_users_model_may_have_the_optional_parts():
    assert profile_of(SimpleNamespace(context=4_096, profile="its own")) == Profile(context=4_096)
    profile = profile_of(SimpleNamespace(context=4_096, sees_images=True, cost_of=lambda _: 0.5))
    assert (profile.sees_images, profile.cost_of(Reply(""))) == (True, 0.5)
