"""The figures of an evaluation."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean
from typing import Any

from repl_plan._util.text import columns, dollars, one_line, printable
from repl_plan.evaluate.results import Outcome
from repl_plan.result import Result

COUNTERS = ("repls", "model_calls", "skill_calls", "actions", "prompt_tokens", "completion_tokens", "seconds")


def summarise(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """The object that `eval --json` prints."""
    kinds = sorted({outcome.kind for outcome in outcomes if outcome.kind})
    by_type = {kind: _figures([each for each in outcomes if each.kind == kind]) for kind in kinds}
    return _figures(outcomes) | {"by_type": by_type}


def rows(summary: dict[str, Any]) -> list[tuple[str, ...]]:
    """A heading, a row for each task type, and one for all."""
    heading = "task type", "success", "95% interval", "reward", "calls", "tokens", "actions"
    return [heading, *(_row(name, figures) for name, figures in [*summary["by_type"].items(), ("all", summary)])]


def _row(name: str, figures: dict[str, Any]) -> tuple[str, ...]:
    episodes = figures["episodes"] or 1
    return (
        printable(one_line(name)),
        f"{figures['successes']}/{figures['episodes']} {figures['success_rate']:6.1%}",
        "{:.1%} to {:.1%}".format(*figures["interval"]),
        f"{figures['mean_reward']:.2f}",
        f"{figures['model_calls'] / episodes:.2f}",
        f"{(figures['prompt_tokens'] + figures['completion_tokens']) / episodes:,.0f}",
        f"{figures['actions'] / episodes:.1f}",
    )


def table(summary: dict[str, Any]) -> str:
    note = f"Reward, calls, tokens and actions are means per episode. Errors: {summary['errors']}."
    note += f" In all: {dollars(summary['cost'])}."
    return f"{columns(rows(summary))}\n{note}"


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """95%. Unlike the normal approximation, it stays honest near 0 and 1 and for small samples."""
    if not trials:
        return 0.0, 1.0
    z = NormalDist().inv_cdf(0.975)
    centre = successes + z * z / 2
    spread = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4)
    return max(0.0, (centre - spread) / (trials + z * z)), min(1.0, (centre + spread) / (trials + z * z))


def _cost(results: Sequence[Result]) -> float | None:
    costs = [result.cost for result in results if result.model_calls]
    return None if None in costs else round(sum(filter(None, costs)), 12)


def _figures(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    results = [outcome.result for outcome in outcomes]
    successes = sum(bool(result.success) for result in results)
    return {
        "episodes": len(results),
        "successes": successes,
        "success_rate": successes / len(results) if results else 0.0,
        "interval": wilson_interval(successes, len(results)),
        "mean_reward": fmean(result.reward or 0 for result in results) if results else 0.0,
        "errors": sum(result.status == "failed" for result in results),
        "cost": _cost(results),
        **{counter: round(sum(getattr(result, counter) for result in results), 3) for counter in COUNTERS},
    }
