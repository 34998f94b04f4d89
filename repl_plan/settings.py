"""A run's settings. The command line's flags and the keywords of `solve` both come from here."""

import math
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from repl_plan.errors import UsageError

GENERAL = "general"
METHODS = ("repl-plan", "react")


def _number(default: Any, kind: type, help: str, *, least: float = 1) -> Any:
    return field(default=default, metadata={"kind": kind, "help": help, "least": least})


def _setting(default: Any, kind: type, help: str, metavar: str = "NAME") -> Any:
    return field(default=default, metadata={"kind": kind, "help": help, "metavar": metavar})


@dataclass(frozen=True, kw_only=True)
class Settings:
    base_url: str | None = _setting(None, str, "Address of an OpenAI-compatible server.", "URL")
    temperature: float = _number(0.0, float, "Sampling temperature.", least=0)
    max_reply_tokens: int | None = _number(None, int, "Longest reply.  [default: an eighth of the context]")
    context: int | None = _number(None, int, "The model's context length, in tokens.", least=256)

    domain: str | None = _setting(None, str, "The family of tasks whose demonstrations and skills apply.")
    seed: int | None = _number(None, int, "Seed for the environment and for `random`.", least=0)
    paper: bool = _setting(False, bool, "Behave as published: `answer` always suspends, and no skills.")
    pool: str | None = _setting(None, str, "The pool's file.  [default: pool.sqlite in REPL_PLAN_HOME]", "PATH")
    learn: bool = _setting(True, bool, "Add the run to the pool, and learn skills.  [default: on; off in eval]")
    method: str = _setting("repl-plan", str, "repl-plan, or react for a plain act-and-observe baseline.")
    children: bool = _setting(True, bool, "Let undefined functions open child REPLs.  [default: on]")
    withhold: tuple[str, ...] = _setting((), tuple, "Hide this REPL name or demonstration from the run.")
    plant_bugs: bool = _setting(False, bool, "Show the demonstrations with bugs planted in them.")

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
        if self.method not in METHODS:
            raise UsageError(f"unknown method {self.method!r}: use {' or '.join(METHODS)}")

    def without_secrets(self) -> dict[str, Any]:
        url = urlsplit(self.base_url or "")
        public_url = url._replace(netloc=url.netloc.rpartition("@")[2], query="").geturl()
        return asdict(self) | {"base_url": public_url or None}

    @classmethod
    def from_keywords(cls, keywords: dict[str, Any]) -> "Settings":
        if unknown := keywords.keys() - {setting.name for setting in fields(cls)}:
            raise UsageError(f"unknown setting: {', '.join(sorted(unknown))}")
        return cls(**{name: _plain(name, value) for name, value in keywords.items()})


def _plain(name: str, value: Any) -> Any:
    if name == "pool" and isinstance(value, str | Path):
        return str(Path(value).expanduser().absolute())
    if name == "withhold" and isinstance(value, str | list):
        return (value,) if isinstance(value, str) else tuple(value)
    return value


def flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


@dataclass(frozen=True)
class EnvSpec:
    """An environment by name: `--env`, `--data` and `--env-option`."""

    name: str
    data: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
