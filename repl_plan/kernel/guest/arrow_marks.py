"""Seeing that pyarrow writes a file. It opens it in C++, where the audit hook sees nothing."""

import functools
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

_WRITERS = {
    "pandas.core.frame": ("DataFrame.to_parquet", "path"),
    "pyarrow.parquet.core": ("ParquetWriter.__init__", "where"),
    "pyarrow.dataset": ("write_dataset", "base_dir"),
    "pyarrow.feather": ("write_feather", "dest"),
    "pyarrow.csv": ("write_csv", "output_file"),
    "pyarrow.orc": ("ORCWriter.__init__", "where"),
    "pyarrow.ipc": ("RecordBatchFileWriter.__init__", "sink"),
}
"""By module: what its writes go through, and its second parameter, which is the path."""


def watch(will_open: Callable[[str, int], None]) -> None:
    """These libraries are slow to import, so each writer is wrapped only when its module loads."""

    class Loader(SourceFileLoader):
        def exec_module(self, module: ModuleType) -> None:
            super().exec_module(module)
            _wrap_writer(module, will_open)

    class Finder:
        def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
            if spec := PathFinder.find_spec(name, path) if name in _WRITERS else None:
                spec.loader = Loader(name, str(spec.origin))
            return spec

    sys.meta_path.insert(0, Finder())
    for name in _WRITERS.keys() & sys.modules.keys():
        _wrap_writer(sys.modules[name], will_open)


def _wrap_writer(module: ModuleType, will_open: Callable[[str, int], None]) -> None:
    writer, parameter = _WRITERS[module.__name__]
    *classes, name = writer.split(".")
    owner = functools.reduce(getattr, classes, module)
    write = getattr(owner, name)

    @functools.wraps(write)
    def watched(*args: Any, **kwargs: Any) -> Any:
        if isinstance(path := args[1] if args[1:] else kwargs.get(parameter), str | os.PathLike):
            will_open(os.fspath(path), os.O_WRONLY)
        return write(*args, **kwargs)

    setattr(owner, name, watched)
