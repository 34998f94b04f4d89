"""Importing a Python file that the user names, such as their own environment."""

import hashlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

from repl_plan.errors import UsageError
from repl_plan.text import one_line


def import_file(path: str | Path) -> ModuleType:
    file = Path(path).expanduser().resolve()
    name = f"repl_plan_user_{hashlib.sha256(bytes(file)).hexdigest()[:8]}"
    spec = importlib.util.spec_from_file_location(name, file)
    if not file.is_file() or spec is None or spec.loader is None:
        raise UsageError(f"cannot read {path}: no such Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))  # As when it is run, the file may import its neighbours.
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise UsageError(f"cannot load {path}: {type(error).__name__}: {one_line(str(error), 300)}") from error
    return module
