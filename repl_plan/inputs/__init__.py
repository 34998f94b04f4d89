"""What a user gives a task: from files or objects to the variables of `main`."""
