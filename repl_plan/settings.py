"""A run's settings. The command line's flags and the keywords of `solve` both come from here."""

import math
from dataclasses import dataclass, field, fields
from typing import Any

from repl_plan.errors import UsageError

GENERAL = "general"


def _number(default: Any, kind: type, help: str, *, least: float = 1) -> Any:
    return field(default=default, metadata={"kind": kind, "help": help, "least": least})


def _setting(default: Any, kind: type, help: str) -> Any:
    return field(default=default, metadata={"kind": kind, "help": help})


@dataclass(frozen=True, kw_only=True)
class Settings:
    base_url: str | None = _setting(None, str, "Address of an OpenAI-compatible server.")
    temperature: float = _number(0.0, float, "Sampling temperature.", least=0)
    max_reply_tokens: int | None = _number(None, int, "Longest reply.  [default: an eighth of the context]")
    context: int | None = _number(None, int, "The model's context length, in tokens.", least=256)

    domain: str | None = _setting(None, str, "The family of tasks whose demonstrations and skills apply.")
    seed: int | None = _number(None, int, "Seed for the environment and for `random`.", least=0)
    paper: bool = _setting(False, bool, "Behave as published: `answer` always suspends, and no skills.")

    max_calls: int = _number(1_000, int, "Most model calls.", least=0)
    max_tokens: int | None = _number(None, int, "Most tokens, prompts and replies together.", least=0)
    max_turns: int = _number(12, int, "Most model replies in one call of a REPL.")
    max_depth: int = _number(8, int, "Most levels of children below main.", least=0)
    max_actions: int | None = _number(None, int, "Most actions.  [default: the environment's]", least=0)
    max_memory: int | None = _number(None, int, "Kernel memory, in MB.  [default: half of all]", least=512)
    cell_timeout: float = _number(120.0, float, "Seconds that a cell may compute.", least=0.01)
    timeout: float | None = _number(None, float, "Seconds for the whole run.", least=0.01)
    concurrency: int = _number(8, int, "Most model requests at once.")

    def __post_init__(self) -> None:
        for setting in fields(self):
            value, kind = getattr(self, setting.name), setting.metadata["kind"]
            if value is None and setting.default is None:
                continue
            if not isinstance(value, int | float if kind is float else kind):
                raise UsageError(f"{flag(setting.name)} takes {kind.__name__}, not {value!r}")
            least = setting.metadata.get("least")
            if least is not None and not least <= value < math.inf:
                raise UsageError(f"{flag(setting.name)} must be a number from {least:g} up, not {value}")

    @classmethod
    def from_keywords(cls, keywords: dict[str, Any]) -> "Settings":
        if unknown := keywords.keys() - {setting.name for setting in fields(cls)}:
            raise UsageError(f"unknown setting: {', '.join(sorted(unknown))}")
        return cls(**keywords)


def flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


@dataclass(frozen=True)
class EnvSpec:
    """An environment by name: `--env`, `--data` and `--env-option`."""

    name: str
    data: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
