"""What cells change in the process, beside their variables, and a checkpoint must bring back."""

import decimal
import logging
import os
import random
import sys
import tempfile
import time
from contextlib import suppress
from contextvars import Context
from pathlib import Path
from typing import Any

from repl_plan.kernel.guest.library_settings import SETTINGS, loggers, read_settings

_NOT_THE_USERS = {"cache", "ipython", "matplotlib", ".gitconfig"}


class ProcessState:
    """Each part is named as the user is told of it, should it be lost."""

    def __init__(self) -> None:
        self._first_environment = dict(os.environ)
        self._first_path = list(sys.path)
        self._first_folder = Path.cwd()
        self._first_modules = set(sys.modules)
        self._first_settings = read_settings()

    def capture(self, context: Context) -> dict[str, Any]:
        parts: dict[str, Any] = {
            "the state of random": random.getstate(),
            "os.environ": dict(os.environ.items() - self._first_environment.items()),
            "the removals from os.environ": sorted(self._first_environment.keys() - os.environ.keys()),
            "sys.path": [path for path in sys.path if path not in self._first_path],
            "the decimal context": context.run(decimal.getcontext),
        }
        settings = context.run(read_settings)
        parts |= {name: value for name, value in settings.items() if value != self._first_settings.get(name)}
        with suppress(FileNotFoundError):  # A cell removed it.
            parts["the current folder"] = os.path.relpath(Path.cwd(), self._first_folder)
        if numpy_random := sys.modules.get("numpy.random"):
            parts["the state of numpy.random"] = numpy_random.get_state()
        if registry := sys.modules.get("matplotlib._pylab_helpers"):
            parts["the open figures"] = [manager.canvas.figure for manager in registry.Gcf.get_all_fig_managers()]
        return parts

    def restore(self, part: str, value: Any, context: Context) -> None:
        match part:
            case "the state of random":
                random.setstate(value)
            case "os.environ":
                os.environ.update(value)
                time.tzset()
            case "the removals from os.environ":
                for name in value:
                    os.environ.pop(name, None)
            case "sys.path":
                sys.path[:] = [*value, *self._first_path]
            case "the decimal context":
                context.run(decimal.setcontext, value)
            case "the current folder":
                with suppress(OSError):
                    os.chdir(self._first_folder / value)
            case "the state of numpy.random":
                __import__("numpy").random.set_state(value)
            case "the open figures":  # Unpickling has opened them, and they were shown before.
                for figure in value:
                    figure.stale = False
            case _:
                context.run(SETTINGS[part].write, value)

    def unsaved(self) -> dict[str, str]:
        """What no checkpoint holds, with the reason."""
        parts = {f"any change to the module {name}": "it is imported afresh" for name in self._users_modules()}
        entries = (entry for entry in Path(tempfile.gettempdir()).iterdir() if entry.name not in _NOT_THE_USERS)
        if any(entry.is_file() or any(entry.glob("*")) for entry in entries):
            parts["the temporary files"] = "they end with their kernel"
        for handler in (handler for logger in loggers() for handler in logger.handlers):
            if isinstance(handler, logging.FileHandler) and handler.stream:
                parts[f"logging to {Path(handler.baseFilename).name}"] = "it holds an open file"
        return parts

    def _users_modules(self) -> list[str]:
        """Those of the working folder, whose state is the user's data."""
        folder, installed = f"{self._first_folder}{os.sep}", ("site-packages", "dist-packages")
        modules = {name: module for name, module in list(sys.modules.items()) if name not in self._first_modules}
        files = {name: str(getattr(module, "__dict__", {}).get("__file__")) for name, module in modules.items()}
        own = (name for name, file in files.items() if file.startswith(folder) and not any(map(file.count, installed)))
        return sorted({name.partition(".")[0] for name in own})
