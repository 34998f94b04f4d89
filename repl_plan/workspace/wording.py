"""Changes in words."""

from collections.abc import Mapping, Sequence

_MOST_NAMED = 5


def some_of(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def summary(changes: Sequence[Mapping[str, str]]) -> str:
    """Such as "changed util.py, deleted NOTES.txt"."""
    paths = {
        how: [each["path"] for each in changes if each["change"] == how] for how in ("created", "changed", "deleted")
    }
    return ", ".join(f"{how} {some_of(names)}" for how, names in paths.items() if names)
