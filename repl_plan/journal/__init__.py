"""Each run's events on disk, as `runs/ID/journal.jsonl`."""
