"""Many runs that add up to a score: their file, their progress, and going on after a stop."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from repl_plan._util import folders
from repl_plan.cli.display.terminal import say
from repl_plan.cli.running import interruptibly

if TYPE_CHECKING:
    from repl_plan.evaluate.episodes import Player
    from repl_plan.evaluate.results import Outcome
    from repl_plan.session.job import Job


class Scoring:
    """Plays the seeds that the results file lacks, and shows the progress."""

    def __init__(self, job: "Job", setup: dict[str, Any], seeds: range, out: Path | None) -> None:
        from repl_plan.evaluate.results import results_path

        self.setup = {**setup, "model": job.model, **job.settings.for_evaluation()}
        self.path = out or results_path(folders.home() / "evals", self.setup, seeds)
        self._is_named = out is not None
        self._seeds = seeds

    def __enter__(self) -> Self:
        from repl_plan.cli.display.eval_progress import EvalProgress
        from repl_plan.evaluate.results import ResultsFile, built_in_model_of

        asked = self.setup["model"]
        self.setup["model"] = (asked == "local" and built_in_model_of(self.path)) or _named_in_full(asked)
        self.setup["child_model"] = _named_in_full(self.setup["child_model"])
        with ExitStack() as stack:
            self._results = stack.enter_context(ResultsFile(self.path, self.setup))
            if not self._is_named and len(self.outcomes) == len(self._seeds):
                # That one is over, and the pool or the model may have changed since.
                self.setup["model"] = _named_in_full(asked)
                self._results.start_again(self.setup)
            say(f"results: {self.path}")
            self.progress = stack.enter_context(EvalProgress(len(self._seeds), len(self.outcomes)))
            # What an environment prints must not mix with the figures.
            stack.enter_context(redirect_stdout(sys.stderr))
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @property
    def outcomes(self) -> list["Outcome"]:
        return [self._results.outcomes[seed] for seed in self._seeds if seed in self._results.outcomes]

    def with_its_model(self, job: "Job") -> "Job":
        """What `local` means can change, but one score is of one model."""
        settings = replace(job.settings, child_model=self.setup["child_model"])
        return replace(job, model=self.setup["model"], settings=settings)

    def play(self, players: Sequence["Player"]) -> None:
        from repl_plan.evaluate.episodes import play

        remaining = [seed for seed in self._seeds if seed not in self._results.outcomes]
        with suppress(KeyboardInterrupt):
            interruptibly(play(remaining, players, self._record, self.progress))

    def exit_code(self) -> int:
        if lost := sum(outcome.result.model_failed for outcome in self.outcomes):
            say(f"The model gave no reply in {lost} of {len(self._seeds)}. The same command tries those again.")
        if len(self.outcomes) == len(self._seeds):
            return 0
        say(f"Interrupted after {len(self.outcomes)} of {len(self._seeds)}. The same command continues.")
        return 130

    def _record(self, outcome: "Outcome") -> None:
        self._results.add(outcome)
        self.progress.landed(outcome)


def _named_in_full(spec: object) -> object:
    from repl_plan.models import built_in

    return f"local:{built_in.choose(say)}" if spec == "local" else spec
