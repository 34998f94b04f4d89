"""Scoring a model over many episodes of an environment."""
