"""repl-plan inside other tools."""
