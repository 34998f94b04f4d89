"""Recipes: a job that comes back, as a file."""
