"""A run's settings. The command line's flags and the keywords of `solve` both come from here."""

import json
import math
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from repl_plan._util.folders import absolute
from repl_plan.errors import UsageError

GENERAL = "general"
NO_CHILDREN = ".no-children"
BASELINES = (NO_CHILDREN, ".react")
_CHOICES = {"method": ("repl-plan", "react"), "sandbox": ("auto", "require", "off")}
_PATHS = ("pool", "tools", "mcp", "allow_read", "allow_write")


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
    plan: bool = _setting(False, bool, "Write a code-form plan first, which stays in the prompt.")
    children: bool = _setting(True, bool, "Let undefined functions open child REPLs.  [default: on]")
    withhold: tuple[str, ...] = _setting((), tuple, "Hide this REPL name or demonstration from the run.")
    plant_bugs: bool = _setting(False, bool, "Show the demonstrations with bugs planted in them.")

    tools: tuple[str, ...] = _setting((), tuple, "A Python file whose public functions are tools.", "FILE.py")
    mcp: str | None = _setting(None, str, "A JSON file of `mcpServers`, whose tools are added.", "CONFIG")
    packages: tuple[str, ...] = _setting((), tuple, "Install a package for the kernel.", "PACKAGE")
    sandbox: str = _setting("auto", str, "auto, require or off.  [default: auto]", "MODE")
    allow_read: tuple[str, ...] = _setting((), tuple, "Let cells read this file or folder too.", "PATH")
    allow_write: tuple[str, ...] = _setting((), tuple, "Let cells write this file or folder too.", "PATH")
    allow_net: bool = _setting(False, bool, "Let cells use the network.")
    confirm: bool = _setting(False, bool, "Ask before each cell and tool call.")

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
            if (choices := _CHOICES.get(setting.name)) and value not in choices:
                raise UsageError(f"{flag(setting.name)} takes {' or '.join(choices)}, not {value!r}")

    def pool_domain(self, domain: str) -> str:
        """The domain that a run is filed under. A baseline's runs would mislead the full method, so they go apart."""
        if self.method != "repl-plan":
            return f"{domain}.{self.method}"
        return domain if self.children else domain + NO_CHILDREN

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
    """Paths become absolute, so that a journal's settings hold in any folder."""
    if isinstance(getattr(Settings, name), tuple) and isinstance(value, str | Path | list | tuple):
        return tuple(_plain_item(name, item) for item in (value if isinstance(value, list | tuple) else [value]))
    return _plain_item(name, value)


def _plain_item(name: str, value: Any) -> Any:
    is_path = isinstance(value, str | Path) and (
        name in _PATHS or (name == "packages" and is_local_package(str(value)))
    )
    return str(absolute(value)) if is_path else value


def is_local_package(package: str) -> bool:
    """As pip tells a path from a name or an address."""
    looks_like_path = "/" in package or package.startswith(".") or package.endswith((".whl", ".tar.gz"))
    return looks_like_path and "://" not in package


def flag(setting: str) -> str:
    return "--with" if setting == "packages" else "--" + setting.replace("_", "-")


@dataclass(frozen=True)
class EnvSpec:
    """An environment by name: `--env`, `--data` and `--env-option`."""

    name: str
    data: str | None = None
    options: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        try:
            json.dumps(self.options)
        except (TypeError, ValueError) as error:
            raise UsageError(f"env_options must be JSON data, for the journal: {error}") from None

    def anchored(self) -> "EnvSpec":
        """The same, from any working folder."""
        is_file = self.name.partition(":")[0].endswith(".py") and ":" in self.name
        name = str(absolute(self.name)) if is_file else self.name
        return EnvSpec(name, self.data and str(absolute(self.data)), self.options)
