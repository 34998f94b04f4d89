"""A recipe's file, as the host reads it. None of its code runs here."""

import ast
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from repl_plan._util.files import parse_python, read_text
from repl_plan._util.syntax import texts_in
from repl_plan.errors import UsageError
from repl_plan.pool.scopes import domain_of_recipe
from repl_plan.recipes.drift import names_in
from repl_plan.recipes.header import Header, read_header
from repl_plan.recipes.named_paths import paths_in, read_in

CELLS = "repl_plan.cells"
GIVEN_NAMES = (
    *("parallel", "match", "child", "fail", "read_file", "sql", "display", "act", "get_obs", "get_task"),
    *("Cited", "SubtaskError", "ToolError"),
)
"""Of that module, beside a run's tools."""

_CALL_OF_MAIN = "\nanswer(main("
_SQL_TEXT = re.compile(r"'((?:[^']|'')+)'")
_WRITERS = ("to_excel", "to_csv", "ExcelWriter", "create_sheet", "add_worksheet", "save", "savefig")
_LARGEST = 1_000_000


@dataclass(frozen=True)
class Recipe:
    name: str
    """For messages."""
    text: str
    header: Header
    tree: ast.Module
    main: ast.FunctionDef

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Recipe":
        return cls.parse(read_text(os.fspath(path)), os.fspath(path))

    @classmethod
    def parse(cls, text: str, name: str) -> "Recipe":
        if len(text) > _LARGEST:
            raise UsageError(f"{name} has more than the limit of {_LARGEST:,} characters")
        text = re.sub(r"\r\n?", "\n", text)
        header, tree = read_header(text, name), parse_python(text, name)
        if (main := main_in(tree)) is None:
            raise UsageError(f"{name} has no `def main(...)`: its parameters are the inputs, and it returns the answer")
        if main.args.posonlyargs or main.args.vararg or main.args.kwarg:
            raise UsageError(f"{name}, line {main.lineno}: each parameter of main must be the name of one input")
        recipe = cls(name, text, header, tree, main)
        if stray := [each for each in header.inputs if each not in (*recipe.parameters, *recipe.paths)]:
            problem = f"the header describes {stray[0]}, which main does not take or open: rename or remove it there"
            raise UsageError(f"{name}, line {main.lineno}: {problem}")
        return recipe

    @property
    def parameters(self) -> list[str]:
        return [each.arg for each in (*self.main.args.args, *self.main.args.kwonlyargs)]

    @property
    def required(self) -> list[str]:
        """The parameters that have no default."""
        arguments = self.main.args
        required = arguments.args[: len(arguments.args) - len(arguments.defaults)]
        required += [
            each for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True) if not default
        ]
        return [each.arg for each in required]

    @property
    def task(self) -> str:
        return self.header.task or ast.get_docstring(self.tree) or f"Run the recipe {Path(self.name).name}."

    @cached_property
    def literals(self) -> list[str]:
        return literals_in(self.tree)

    @cached_property
    def paths(self) -> list[str]:
        """What it may read by name. It may read from a folder that it writes to."""
        only_written = {each for each in self.outputs if Path(each).suffix} - set(read_in(self.tree))
        return [each for each in paths_in(self.tree) if each not in (*self.parameters, *only_written)]

    @property
    def names(self) -> set[str]:
        """All that may stand for a column or a key of the answer, and so is no data."""
        nodes = list(ast.walk(self.tree))
        attributes = {each.attr for each in nodes if isinstance(each, ast.Attribute)}
        keywords = {each.arg for each in nodes if isinstance(each, ast.keyword) and each.arg}
        columns = {name for profile in self.header.inputs.values() for name in names_in(profile)}
        labels = {text for each in declared_in(self.tree) for text in literals_in(each)}
        return {*self.literals, *attributes, *keywords, *columns} - labels

    @property
    def outputs(self) -> set[str]:
        """The files and sheets that it writes, as far as its code names them."""
        found: set[str] = set()
        for node in ast.walk(self.tree):
            match node:
                case ast.Call(ast.Attribute(attr=method)) if method in _WRITERS:
                    found.update(text for each in (*node.args[:2], *node.keywords) for text in literals_in(each))
                case ast.Assign([ast.Attribute(attr="title")], ast.Constant(str(title))):
                    found.add(title)
        return found

    @property
    def imported(self) -> list[str]:
        """From `repl_plan.cells`."""
        imports = (each for each in ast.walk(self.tree) if isinstance(each, ast.ImportFrom) and each.module == CELLS)
        return [alias.name for each in imports for alias in each.names]

    @property
    def tools(self) -> list[str]:
        return [name for name in self.imported if name not in (*GIVEN_NAMES, "*")]

    @property
    def functions(self) -> list[str]:
        """And its other children."""
        return [each.name for each in declared_in(self.tree)]

    @property
    def plays_environment(self) -> bool:
        return not {"act", "get_obs", "get_task"}.isdisjoint(self.imported)

    @property
    def domain(self) -> str:
        return self.header.settings.get("domain") or domain_of_recipe(Path(self.name))

    def check_inputs(self, given: Collection[str], known: Collection[str] = ()) -> None:
        """`known` are those that a session has already."""
        place = f"{self.name}, line {self.main.lineno}"
        if missing := [name for name in self.required if name not in (*given, *known)]:
            raise UsageError(f"{place}: main needs the input {missing[0]}: give it with --input {missing[0]}=PATH")
        if unknown := [name for name in given if name not in self.parameters]:
            raise UsageError(
                f"{place}: main has no input {unknown[0]}; it takes {', '.join(self.parameters) or 'none'}"
            )

    def as_cell(self, inputs: Collection[str], *, copies: bool = False) -> str:
        """Its lines keep their numbers. With `copies`, the inputs stay as they were for another try."""
        lines = self.text.rstrip().split("\n")
        for each in self.tree.body:  # A cell's name is `__main__` too, and `main` must not run twice.
            if isinstance(each, ast.If) and ast.unparse(each.test) == "__name__ == '__main__'":
                lines[each.lineno - 1 : each.end_lineno] = [""] * len(lines[each.lineno - 1 : each.end_lineno])
        form = "{0}=__import__('copy').deepcopy(get_args({0!r}))" if copies else "{0}=get_args({0!r})"
        arguments = ", ".join(form.format(name) for name in self.parameters if name in inputs)
        return "\n".join(lines) + f"\n{_CALL_OF_MAIN}{arguments}))"


def text_in_cell(cell: str) -> str:
    """The reverse of `Recipe.as_cell`."""
    return cell.rpartition(_CALL_OF_MAIN)[0]


def main_in(tree: ast.Module) -> ast.FunctionDef | None:
    mains = [each for each in tree.body if isinstance(each, ast.FunctionDef) and each.name == "main"]
    return mains[-1] if mains else None


def declared_in(tree: ast.AST) -> list[ast.FunctionDef]:
    return [each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef) and is_declaration(each)]


def is_declaration(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef(returns=ast.expr(), body=[ast.Expr(), ast.Expr(ast.Constant(value=value))]):
            return value is Ellipsis
        case ast.FunctionDef(decorator_list=decorators):
            return any(ast.unparse(each).rpartition(".")[2] == "child" for each in decorators)
    return False


def literals_in(tree: ast.AST) -> list[str]:
    """The texts that the code names, also inside a query."""
    texts = texts_in(tree)
    quoted = [found.replace("''", "'") for text in texts for found in _SQL_TEXT.findall(text)]
    return list(dict.fromkeys([*texts, *quoted]))
