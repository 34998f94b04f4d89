"""What the built-in environments share."""

import string

import gymnasium

_ANY_TEXT = gymnasium.spaces.Text(1_000_000, min_length=0, charset=string.printable)


class TextEnvironment(gymnasium.Env[str, str]):
    observation_space = _ANY_TEXT
    action_space = _ANY_TEXT
