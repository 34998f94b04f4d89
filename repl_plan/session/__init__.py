"""A session opens a kernel, joins a run's parts, runs tasks and closes."""
