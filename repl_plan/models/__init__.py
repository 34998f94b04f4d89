"""Adapters from model services and engines to `repl_plan.chat.Model`."""
