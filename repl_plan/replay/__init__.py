"""Replay, resume, fork and follow-up are one mechanism: run the recorded cells again, and compare as you go."""
