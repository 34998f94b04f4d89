"""Counting tokens without a tokenizer."""

import string
from functools import lru_cache

_PROSE = (string.ascii_letters + " ").encode()


@lru_cache(1_024)  # Each prompt repeats most of the last one.
def estimate_tokens(text: str) -> int:
    """Words take a token per four characters; digits, signs and other scripts take far more."""
    data = text.encode(errors="replace")
    dense = len(data.translate(None, _PROSE))
    return round((len(data) - dense) / 4 + dense * 0.75)
