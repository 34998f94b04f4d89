"""Imports that need care: a user's own file, an optional extra, or a large package."""

import gc
import hashlib
import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from repl_plan._util.folders import absolute
from repl_plan._util.text import one_line
from repl_plan.errors import UsageError


def import_file(path: str | Path) -> ModuleType:
    file = absolute(path)
    name = f"repl_plan_user_{hashlib.sha256(bytes(file)).hexdigest()[:8]}"
    loader = SourceFileLoader(name, str(file)) if file.suffix.lower() == ".py" else None
    spec = importlib.util.spec_from_file_location(name, file, loader=loader)
    if not file.is_file() or spec is None or spec.loader is None:
        raise UsageError(f"cannot read {path}: no such Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))  # As when it is run, the file may import its neighbours.
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot load {path}: {type(error).__name__}: {one_line(str(error), 300)}") from error
    return module


@contextmanager
def collector_paused() -> Iterator[None]:
    """A large import makes many objects and no garbage, and would spend a fifth of its time looking for some."""
    was_on, modules = gc.isenabled(), len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if len(sys.modules) > modules:
            _take_all_as_old()
        if was_on:
            gc.enable()


def _take_all_as_old() -> None:
    """Or the collector would walk the new objects once for each generation. They can still be collected."""
    if not gc.get_freeze_count():  # What a program has frozen must stay so.
        gc.freeze()
        gc.unfreeze()


def import_extra(module: str, *, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise missing_extra(extra) from None


def missing_extra(extra: str) -> UsageError:
    return UsageError(
        f'this needs the {extra} extra: run `pip install "repl-plan[{extra}]"` where repl-plan is installed, '
        f"or set REPL_PLAN_EXTRAS={extra} for scripts/run"
    )
