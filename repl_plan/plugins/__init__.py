"""Where environments and methods plug in. Each is found by its name, and imported when a run asks for it."""
