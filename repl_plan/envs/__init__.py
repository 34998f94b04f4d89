"""Environments by name. Each is a `gymnasium.Env` whose observations and actions are text."""

from repl_plan.envs.registry import domain_of, make_env

__all__ = ["domain_of", "make_env"]
