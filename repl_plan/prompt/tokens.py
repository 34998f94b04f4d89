"""Counting tokens without a tokenizer."""

import string

_PROSE = (string.ascii_letters + " ").encode()


def estimate_tokens(text: str) -> int:
    """Words take a token per four characters; digits, signs and other scripts take far more."""
    data = text.encode(errors="replace")
    dense = len(data.translate(None, _PROSE))
    return round((len(data) - dense) / 4 + dense * 0.75)
