"""repl-plan: a model solves a task by writing Python in a tree of REPLs."""

from importlib import import_module
from typing import TYPE_CHECKING

from repl_plan.errors import ReplPlanError, UsageError

if TYPE_CHECKING:
    from repl_plan.api import asolve, solve
    from repl_plan.integrations.langchain import as_runnable, as_tool
    from repl_plan.result import Result

__all__ = ["ReplPlanError", "Result", "UsageError", "as_runnable", "as_tool", "asolve", "solve"]

# Imported on first use: `--help` and the kernel's process load this package too, and need none of these.
_HOMES = {
    "solve": "api",
    "asolve": "api",
    "Result": "result",
    "as_runnable": "integrations.langchain",
    "as_tool": "integrations.langchain",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with import_module("repl_plan.importing").collector_paused():
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def load_ipython_extension(shell: object) -> None:
    """`%load_ext repl_plan` adds the `%%solve` cell magic."""
    import_module("repl_plan.integrations.magic").register(shell)
