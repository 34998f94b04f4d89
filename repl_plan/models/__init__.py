"""Adapters from model services and engines to `repl_plan.chat.Model`."""

from repl_plan.models.script import ScriptModel
from repl_plan.models.specs import load_model

__all__ = ["ScriptModel", "load_model"]
