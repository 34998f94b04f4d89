"""What makes a function cheap: memory, corrections, direct answers in batches, and the classifier's share."""
