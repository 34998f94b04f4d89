"""What a user gets from a task: an answer as a table, or as a file."""
