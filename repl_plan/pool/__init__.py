"""Recorded calls, kept as demonstrations for later tasks."""
