"""A function's docstring: putting it together from a model's phrases, and changing it in its file."""

import ast
import codecs
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from repl_plan._util.files import parse_python
from repl_plan.errors import UsageError
from repl_plan.recipes.recipe import declared_in

_LONG_ROW = 12
"""Characters. So long a row is looked for inside words too, since some scripts have no spaces."""


def lines_in(docstring: str, heads: Sequence[str]) -> dict[str, str]:
    """By its head, each line such as `billing: refunds, fees`, with the lines that it wraps onto."""
    any_head = rf"[ ]*(?:[-*] +)?({'|'.join(map(re.escape, heads))}): "
    wrapped = rf"\n(?!{any_head})(?: +\S|[a-z]).*"
    return {line[1]: line[0] for line in re.finditer(rf"^{any_head}.*(?:{wrapped})*", docstring, re.M)}


def with_lines(docstring: str, heads: Sequence[str], texts: Mapping[str, str]) -> str:
    """A head's line is replaced where it stands, or else added. All other words stay."""
    for head, text in texts.items():
        if old := lines_in(docstring, heads).get(head):
            before, _, after = f"\n{docstring}\n".rpartition(f"\n{old}\n")
            docstring = f"{before}\n{head}: {text}\n{after}"[1:-1]
        else:
            docstring += f"\n{head}: {text}"
    return docstring


def as_line(phrases: Iterable[str], rows: Iterable[str], separator: str) -> str:
    """Each phrase once, and none that would copy a whole row, since a recipe holds no row of the data."""
    banned = [words for row in rows if (words := words_of(row))]
    kept: dict[str, str] = {}
    for phrase in phrases:
        plain = " ".join("".join(each if each.isprintable() else " " for each in phrase).split()).strip(" .,;")
        line = f" {' '.join([*kept, words_of(plain)])} "
        if words_of(plain) and not any((row if len(row) >= _LONG_ROW else f" {row} ") in line for row in banned):
            kept.setdefault(words_of(plain), plain)
    return f"{separator.join(kept.values())}." if kept else ""


def declaration_in(tree: ast.Module, function: str, file: str) -> ast.FunctionDef:
    declared = declared_in(tree)
    found = [each for each in declared if each.name == function and each.returns]
    if not found:
        names = ", ".join(each.name for each in declared if each.returns)
        raise UsageError(f"{file} has no function called {function!r}; it has {names or 'none'}")
    if len(found) > 1:
        raise UsageError(f"{file}, line {found[1].lineno}: {function} is declared a second time")
    if not ast.get_docstring(found[0]):
        raise UsageError(f"{file}, line {found[0].lineno}: the docstring of {function} must be a plain text")
    return found[0]


def source_of(data: bytes, file: str) -> str:
    """With its line ends and any byte-order mark, so that writing it back changes nothing."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise UsageError(f"{file} is not UTF-8, so it cannot be changed in one place alone; save it as UTF-8") from None


def with_docstring(source: str, function: str, old: str, new: str, file: str) -> str:
    """Every other character stays. The docstring must still be `old`, or be `new` already."""
    text = source.removeprefix(codecs.BOM_UTF8.decode())
    declaration = declaration_in(parse_python(text, file), function, file)
    if ast.get_docstring(declaration) not in (old, new):
        raise UsageError(f"the docstring of {function} was changed during the run")
    node, lines = declaration.body[0], text.encode().splitlines(keepends=True)  # A node's columns count bytes.
    assert node.end_lineno and node.end_col_offset
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
    own_line = lines[node.lineno - 1].decode()
    indent, line_end = own_line[: len(own_line) - len(own_line.lstrip())], "\r\n" if "\r\n" in own_line else "\n"
    return source.removesuffix(text) + before.decode() + _literal(new, indent).replace("\n", line_end) + after.decode()


def _literal(docstring: str, indent: str) -> str:
    first, *rest = map(_escaped, docstring.split("\n"))
    return "\n".join([f'"""{first}', *(line and indent + line for line in rest), f'{indent}"""'])


def _escaped(line: str) -> str:
    """Nothing in it can end the string, or pass for a line of a recipe's header."""
    line = "".join(each if each.isprintable() and each != "\\" else repr(each)[1:-1] for each in line)
    return re.sub(r"#(?= \[| ///)", r"\\x23", re.sub(r'"(?="")|(?<=")"', r'\\"', line))


def words_of(text: str) -> str:
    return " ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold()))
