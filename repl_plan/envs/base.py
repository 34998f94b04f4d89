"""What the built-in environments share."""

import string
from typing import Any, SupportsFloat

import gymnasium

Start = tuple[str, dict[str, Any]]
"""An observation, and info."""
Step = tuple[str, SupportsFloat, bool, bool, dict[str, Any]]
"""An observation, a reward, terminated, truncated, and info."""

_ANY_TEXT = gymnasium.spaces.Text(1_000_000, min_length=0, charset=string.printable)


class TextEnvironment(gymnasium.Env[str, str]):
    observation_space = _ANY_TEXT
    action_space = _ANY_TEXT
