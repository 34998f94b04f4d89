"""What the user wants different from a stored run, or from the defaults. It is quick to import, for the chat."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from repl_plan.runtime.episode import TextEnv

FIXED = ("seed", "domain")
"""A run keeps these for good."""


@dataclass(frozen=True, kw_only=True)
class Overrides:
    model: object = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    repeat_effects: bool = False
    env: "TextEnv | None" = None
    """For a run whose environment was a Python object."""

    def for_old_run(self) -> "Overrides":
        """The TUI's `--seed` and `--domain` are for its new tasks."""
        return replace(self, settings={name: value for name, value in self.settings.items() if name not in FIXED})
