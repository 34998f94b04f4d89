"""Environments by name. Each is a `gymnasium.Env` whose observations and actions are text."""
