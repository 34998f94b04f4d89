"""Code for `main` that holds a piece of its input's preview, or verdicts on it, and so is right for no other input."""

import ast
import builtins
import re

from repl_plan._util.syntax import needed_by, parse
from repl_plan.prompt.history import Call, variables_of

_WORD = re.compile(r"[^\W\d_]{2,}")
_ESCAPE = re.compile(r"\\[a-zA-Z]")
_NAMES = re.compile(
    r"""
    ^\w+\ =\ ['"](?:[^\\,;|\n]{0,40}(?:[,;|]|\\t)(?!\ ))+[^\\\n]*  # The header of a table in a text.
    | ^\w+(\[.*?\])?\ =\ (<pandas\ table>.*)?                      # A variable, or a sheet.
    | ^\ *(column\ '[^']*'|columns:.*)
    | ["'][^"'\n]{1,60}["']\s*:                                    # A key.
    | \ \ \#\ .*$                                                  # The type and size.
    """,
    re.M | re.X,
)
_SELF_CONTAINED = {*dir(builtins), "answer"} - {"open", "eval", "exec", "globals", "__import__"}
_COPIED_TEXTS = 2
_WORD_LIST = 3


def copies_preview(call: Call, code: str, *, is_first: bool) -> bool:
    """`is_first` says that no cell has run before it, so that its author has seen nothing but the preview."""
    if not variables_of(call) or (tree := parse(code)) is None:
        return False
    return (is_first and _states_result(tree)) or _holds_data(tree, call)


def copied_preview(call: Call) -> bool:
    """Whether any cell of a past call did, of those that ran."""
    ran = [cell for cell in call.cells if not cell.error]
    return any(copies_preview(call, cell.code, is_first=cell is ran[0]) for cell in ran)


def _states_result(tree: ast.Module) -> bool:
    """It answers, and reads no variable, file, tool or child."""
    imports = any(isinstance(node, ast.Import | ast.ImportFrom) for node in ast.walk(tree))
    needed = needed_by(tree.body)
    return "answer" in needed and not imports and needed <= _SELF_CONTAINED


def _holds_data(tree: ast.Module, call: Call) -> bool:
    """Several texts from the preview's values that the task does not name, or one in a list of words."""
    data = _phrase(_ESCAPE.sub(" ", _NAMES.sub(" ", call.arguments)))
    names = _phrase(" ".join(match[0] for match in _NAMES.finditer(call.arguments)))
    task = _phrase(call.description)

    def copied(texts: set[str]) -> set[str]:
        return {text for text in texts if text in data and text not in names and text not in task}

    lists = (_texts(node) for node in ast.walk(tree) if isinstance(node, ast.List | ast.Tuple | ast.Set))
    return len(copied(_texts(tree))) >= _COPIED_TEXTS or any(
        copied(words) and sum(word not in task and word not in names for word in words) >= _WORD_LIST for words in lists
    )


def _texts(node: ast.AST) -> set[str]:
    """The strings that it holds as values, and the lines or a pattern's alternatives in each."""
    match node:
        case ast.Constant(value=str(text)):
            parts = [] if text.isupper() else re.split(r"[|\n]", text)  # Such as ERROR: a code, and no word of prose.
            phrases = (_phrase(_ESCAPE.sub(" ", part)) for part in parts)
            return {phrase for phrase in phrases if phrase.strip()}
        case ast.Call(func=ast.Attribute(value=ast.Constant(value=str(text)), attr="split")):
            return {_phrase(word) for word in _WORD.findall(text)}
        case ast.Subscript(value=value):  # What stands in the brackets is the name of a column or a key.
            return _texts(value) | {text for part in ast.walk(node.slice) if _is_test(part) for text in _texts(part)}
        case ast.JoinedStr() | ast.Expr(value=ast.Constant()) | ast.Call(func=ast.Name(id="sql" | "print")):
            return set()
    return {text for child in ast.iter_child_nodes(node) for text in _texts(child)}


def _is_test(node: ast.AST) -> bool:
    return isinstance(node, ast.Compare | ast.Call)


def _phrase(text: str) -> str:
    """With a space at each end, so that `in` finds only whole words."""
    return f" {' '.join(_WORD.findall(text.casefold()))} "
