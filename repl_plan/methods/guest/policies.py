"""Scoring a policy. The game is played on the host, out of the policy's reach."""

from collections.abc import Callable, Sequence
from itertools import islice
from statistics import fmean, pstdev
from typing import Any

from repl_plan.methods.guest.running import attempt, load, report

MOST_ACTIONS = 1_000
_TIMEOUTS_BEFORE_GIVING_UP = 2


def score_policy(
    policy: str,
    reader: str,
    seeds: Sequence[int],
    observe: Callable[[int], str],
    play: Callable[[int, list[str]], dict[str, Any]],
    *,
    seconds: float,
    worst: int,
) -> None:
    """A policy that fails on an instance takes no action there."""
    arguments = load(reader)["arguments"]
    games: list[dict[str, Any]] = []
    timeouts = 0
    for seed in seeds:
        if timeouts == _TIMEOUTS_BEFORE_GIVING_UP:
            games.append({"seed": seed, "score": 0, "won": False, "trace": "", "error": "TimeoutError: not tried"})
            continue
        state, actions = arguments(observe(seed)), []
        with attempt(policy, seconds) as outcome:
            actions = _actions(load(policy), state)
        timeouts += outcome.timed_out
        games.append({"seed": seed, **play(seed, actions), "error": outcome.error})
    games.sort(key=lambda game: (not game["error"], game["score"]))
    report(
        score=round(fmean(game["score"] for game in games), 4),
        wins=sum(game["won"] for game in games),
        errors=sum(bool(game["error"]) for game in games),
        deviation=round(pstdev(game["score"] for game in games), 4),
        worst=games[:worst],
    )


def _actions(namespace: dict[str, Any], state: dict[str, Any]) -> list[str]:
    if "solve" not in namespace:
        raise NameError("the program defines no function named solve")
    plan = namespace["solve"](*state.values())
    if plan is None or isinstance(plan, str):
        raise TypeError(f"solve must return a list of actions, not {type(plan).__name__}")
    return [str(action)[:40] for action in islice(plan, MOST_ACTIONS)]
