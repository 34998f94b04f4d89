"""IPython's magics and `!commands`. The shell starts on first use, since most runs never need it."""

import ast
import sys
from functools import cache
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager, leading_empty_lines, leading_indent
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from repl_plan.kernel.guest.rewrite import rewrite


def expand_magics(code: str) -> str:
    transformer: Any = TransformerManager()  # type: ignore[no-untyped-call]
    transformer.cleanup_transforms = [leading_empty_lines, leading_indent]  # The others edit `>>>` in strings.
    return str(transformer.transform_cell(code))


def get_ipython() -> InteractiveShell:
    """The shell, set to the namespace of the running REPL."""
    module = sys.modules["__main__"]
    shell = _shell()
    sys.modules["__main__"] = shell.user_module = module
    shell.user_ns = vars(module)
    shell.user_ns.setdefault("_dh", [])  # `%cd` keeps its history there.
    return shell


class _Shell(InteractiveShell):
    system = InteractiveShell.system_raw  # The file descriptors are captured already; no terminal is needed.

    def enable_gui(self, gui: object = None) -> None:
        """There is no screen."""


class _RewriteInMagics(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        return rewrite(node, vars(sys.modules["__main__"]))


@cache
def _shell() -> InteractiveShell:
    config = Config(HistoryManager={"enabled": False}, InteractiveShell={"colors": "nocolor"})
    return _Shell.instance(config=config, ast_transformers=[_RewriteInMagics()])
