"""What to run."""

import keyword
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cloudpickle

from repl_plan._util.credentials import holds_credentials, masked
from repl_plan._util.pickling import keep_sentinels
from repl_plan.errors import UsageError
from repl_plan.events import Notice, RunStarted
from repl_plan.inputs.noted import source_files, without_notices
from repl_plan.inputs.paths import paths_among
from repl_plan.plugins.environments import domain_of
from repl_plan.plugins.procedure import Procedure
from repl_plan.recipes.program import RecipeUse
from repl_plan.replay.rebuild import Rerun
from repl_plan.runtime.acceptance import Acceptance
from repl_plan.runtime.episode import TextEnv
from repl_plan.runtime.sources import Source
from repl_plan.session.starts import FollowUp, New, Replay, Start
from repl_plan.settings import GENERAL, EnvSpec, Settings

MAX_INPUT_BYTES = 1024**3
_SHORT_INPUTS = 20_000


@dataclass(frozen=True, kw_only=True)
class PythonObjects:
    """What only a program can give, and no journal keeps."""

    tools: Sequence[object] = ()
    child_model: object = None
    """If it is an object. A spec is a setting."""
    api_key: str | None = field(default=None, repr=False)
    child_api_key: str | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True)
class Job:
    task: str | None = None
    """None lets the environment set it."""
    inputs: Mapping[str, Any] = field(default_factory=dict)
    start: Start = field(default_factory=New)
    settings: Settings = field(default_factory=Settings)
    model: object = None
    env: EnvSpec | TextEnv | None = None
    objects: PythonObjects = field(default_factory=PythonObjects)
    acceptance: Acceptance | None = None
    procedure: Procedure | None = None
    program: Source | None = None
    """Gives the one cell of `main`, which calls a function for a program. Such cells get no folder unasked."""
    recipe: RecipeUse | None = None
    is_command: bool = False
    """The task is a chat's `!command`, which a shell runs and no model is asked about."""
    is_served: bool = False
    served_recipes: Sequence[str] = ()
    """The files that a server's later calls will run, which cells must not change."""
    note: str = ""
    """For the model, beside the task."""
    folder: Path | None = None
    """Where cells work, if not in the current folder. A stored run keeps its own."""
    home: Path | None = None
    """A folder with a pool, which gets the journal too. It stands in for the user's, as on another machine."""

    def __post_init__(self) -> None:
        if self.settings.method == "react" and self.env is None:
            raise UsageError("--method react needs an environment")
        for name in self.inputs:
            if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
                raise UsageError(f"an input becomes a variable, so {name!r} cannot be its name")

    def require_task(self) -> None:
        """A session's job has none until it runs."""
        if (self.task or "").strip():
            return
        if isinstance(self.start, FollowUp):
            raise UsageError("the task is empty: say what to do next")
        if self.env is None:
            raise UsageError("the task is empty: say what to do, or give an environment")

    @property
    def domain(self) -> str:
        if self.settings.domain or self.env is None:
            return self.settings.domain or GENERAL
        return domain_of(self.env) if isinstance(self.env, EnvSpec) else type(self.env).__name__.lower()

    @property
    def pool_domain(self) -> str:
        return self.settings.pool_domain(self.domain)

    @property
    def is_replay(self) -> bool:
        return isinstance(self.start, Replay)

    @property
    def rerun(self) -> Rerun | None:
        """The record that the kernel goes through before any new work."""
        return None if isinstance(self.start, New) else self.start.rerun

    @property
    def needs_model(self) -> bool:
        return not self.is_replay and (self.recipe is None or self.recipe.needs_model)

    @property
    def run_folders(self) -> Sequence[Path]:
        """Of the runs that it goes on from, the latest first."""
        if isinstance(self.start, FollowUp):
            return self.start.after.files.folders
        return self.rerun.files.folders if self.rerun else ()

    @property
    def input_paths(self) -> tuple[str, ...]:
        """The `Path`s among its inputs, with those of the run that it goes on from."""
        earlier = self._earlier_header.input_paths if self._earlier_header else ()
        return tuple(dict.fromkeys([*earlier, *paths_among(self._input_values.values())]))

    @property
    def input_files(self) -> tuple[str, ...]:
        """Each file that was named as an input, whatever became of it, with those of the run that it goes on from."""
        earlier = self._earlier_header.input_files if self._earlier_header else ()
        paths = paths_among(value for value in self._input_values.values() if isinstance(value, Path))
        return tuple(dict.fromkeys([*earlier, *source_files(self.inputs), *filter(os.path.isfile, paths)]))

    @property
    def inputs_of_paths(self) -> list[str]:
        return [name for name, value in self._input_values.items() if any(paths_among([value]))]

    @property
    def _earlier_header(self) -> RunStarted | None:
        if isinstance(self.start, FollowUp):
            return self.start.after.header
        return self.rerun.past.header if self.rerun else None

    @property
    def input_notices(self) -> list[Notice]:
        return without_notices(self.inputs)[1]

    @property
    def _input_values(self) -> dict[str, Any]:
        return without_notices(self.inputs)[0]

    def pickled_inputs(self) -> bytes:
        keep_sentinels()
        try:
            pickled = bytes(cloudpickle.dumps(self._input_values))
        except Exception as error:
            raise UsageError(f"the inputs cannot be sent to the kernel: {error}") from error
        if len(pickled) > MAX_INPUT_BYTES:
            raise UsageError("the inputs are larger than the limit of 1 GiB; let cells read a file instead")
        return pickled

    def short_inputs(self) -> dict[str, str] | None:
        texts = self._input_values.values()
        are_short = all(isinstance(text, str) for text in texts) and sum(map(len, texts)) <= _SHORT_INPUTS
        has_secret = any(map(holds_credentials, self.input_files)) or (
            are_short and any(masked(text) != text for text in texts)
        )
        return self._input_values if are_short and not has_secret else None
