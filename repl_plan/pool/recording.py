"""One run as the pool keeps it: enough to show its calls to a model, and to run it again."""

from dataclasses import dataclass, field

from repl_plan.history import Call
from repl_plan.record import RunRecord
from repl_plan.settings import GENERAL

FORMAT_VERSION = 1


@dataclass(kw_only=True)
class Recording:
    version: int = FORMAT_VERSION
    id: str
    domain: str = GENERAL
    author: str = ""
    verified: bool = False
    """An environment, a check or a person judged the run right."""
    paper: bool = False
    seed: int = 0
    inputs: dict[str, str] | None = field(default_factory=dict)
    """None if they were too large to keep."""
    observation: str | None = None
    """The environment's first; the later ones are in the cells' actions."""
    calls: list[Call] = field(default_factory=list)

    @classmethod
    def of(cls, record: RunRecord) -> "Recording":
        header = record.header
        return cls(
            id=header.run,
            domain=header.domain,
            author=header.model or "",
            verified=bool(record.result and record.result.success),
            paper=header.settings["paper"],
            seed=header.seed,
            inputs=header.inputs,
            observation=header.observation,
            calls=record.calls,
        )
