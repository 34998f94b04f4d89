"""Answering part of a batch with a classifier, behind a test of its agreement with the model."""
