"""A Word document's text, in reading order.

python-docx's own `text` leaves out tracked insertions, content controls, text boxes and notes, so this walks the XML.
"""

import io
import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from repl_plan._util.text import counted
from repl_plan.errors import UsageError
from repl_plan.kernel.guest.readers import archives
from repl_plan.kernel.guest.readers.reading import Reading, page_mark
from repl_plan.kernel.input_files import InputFile

MAX_XML_BYTES = 128 * 1024**2
"""Its tree takes about ten times that in memory."""

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_NEW_PAGE = "\f"
"""XML cannot hold this character, so no text does."""
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_RAISED = f"{_W}rPr/{_W}vertAlign[@{_W}val='superscript']"
_SUPERSCRIPTS = str.maketrans("0123456789-\u2212", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_LEFT_OUT = {"del", "moveFrom", "Fallback", "pPr", "rPr"}
_NOTES = {"footnote", "endnote", "comment"}
_OTHER_PARTS = re.compile(r"/word/(header|footer|footnotes|endnotes|comments)\d*\.xml")


def read_word(file: InputFile) -> Reading:
    from docx import Document
    from docx.oxml.parser import parse_xml

    archive = archives.open_zip(file)
    if sum(each.file_size for each in archive.filelist if each.filename.endswith((".xml", ".rels"))) > MAX_XML_BYTES:
        raise UsageError(f"{file.name} unpacks to more than the limit of 128 MiB of text and markup")
    if not any(name.startswith("word/") for name in archive.namelist()):
        raise UsageError(f"{file.name} is a ZIP archive, but not a Word document; give it the right suffix")
    deque(archives.pieces_of(archive), maxlen=0)
    try:
        document = Document(io.BytesIO(file.content))
    except SyntaxError as error:
        if "Excessive depth" not in str(error):
            raise
        raise UsageError(f"{file.name} is nested more deeply than the limit of 256 levels") from None
    body = document.element.body
    walk = _Walk({style.style_id: style.name or "" for style in document.styles}, _has(body, "lastRenderedPageBreak"))
    pages = [page.strip("\n") for page in walk.text(body).split(_NEW_PAGE)]
    text = "".join(f"{page_mark(number)}\n{page}\n" for number, page in enumerate(pages, start=1))
    others = {
        (kind[1], walk.text(parse_xml(part.blob)).replace(_NEW_PAGE, "").strip())
        for part in document.part.package.iter_parts()
        if (kind := _OTHER_PARTS.fullmatch(part.partname))
    }
    text += "".join(f"--- {kind} ---\n{content}\n" for kind, content in sorted(others) if content)
    reading = Reading(text, notes=[f"about {counted(len(pages), 'page')}, each under a line like {page_mark(1)!r}"])
    if _has(body, "numPr") or "\n- " in text:
        reading.notes.append("the automatic numbers of lists and headings are not in the text")
    if any(_has(body, change) for change in ("ins", "del", "moveTo")):
        reading.warnings.append(f"{file.name} has tracked changes, and is read as if all were accepted")
    if not "".join(pages).strip():
        reading.warnings.append(f"{file.name} has no text; if it holds scans, put them through OCR first")
    return reading


def _has(element: Any, name: str) -> bool:
    return element.find(f".//{_W}{name}") is not None


def _text_of(element: Any) -> str:
    """Raised digits stay raised, or ten to the sixth would read as 106."""
    text: str = element.text or ""
    is_raised = text.strip().lstrip("-\u2212").isdigit() and element.getparent().find(_RAISED) is not None
    return text.translate(_SUPERSCRIPTS) if is_raised else text


class _Walk:
    """Headings, lists and tables come out as in Markdown."""

    def __init__(self, style_names: dict[str, str], has_layout: bool) -> None:
        """`has_layout` if Word has noted where pages broke. Otherwise only the author's own breaks are known."""
        self._style_names = style_names
        self._has_layout = has_layout

    def text(self, parent: Any) -> str:
        return "".join(piece for element in parent.iterchildren("{*}*") for piece in self._pieces(element))

    def _pieces(self, element: Any) -> Iterator[str]:
        name = element.tag.rpartition("}")[2]
        if name in _LEFT_OUT or (name in _NOTES and element.get(f"{_W}type", "normal") != "normal"):
            return
        if name == "t":
            yield _text_of(element)
        elif name == "lastRenderedPageBreak" or (element.get(f"{_W}type") == "page" and not self._has_layout):
            yield _NEW_PAGE
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name == "p":
            text = self.text(element)
            words = text.lstrip(_NEW_PAGE)
            yield f"{text.removesuffix(words)}{self._prefix(element) if words else ''}{words}\n"
        elif name == "tr":  # Word notes a break in each cell of the row.
            row = self.text(element)
            yield f"{_NEW_PAGE * (_NEW_PAGE in row)}{row.replace(_NEW_PAGE, '')}|\n"
        elif name == "tc":
            span = element.find(f"{_W}tcPr/{_W}gridSpan")
            columns = 1 if span is None else min(int(span.get(f"{_W}val")), 64)
            yield (
                "| "
                + self.text(element).strip("\n").replace("\n", " ").replace("|", "\\|")
                + " "
                + "| " * (columns - 1)
            )
        elif name.removesuffix("Reference") in _NOTES:
            yield f"[{name.removesuffix('Reference')} {element.get(f'{_W}id')}]{' ' * (name in _NOTES)}"
            yield self.text(element)
        else:
            yield self.text(element)

    def _prefix(self, paragraph: Any) -> str:
        style = paragraph.find(f"{_W}pPr/{_W}pStyle")
        name = "" if style is None else self._style_names.get(style.get(f"{_W}val"), "")
        if heading := re.fullmatch(r"Heading (\d)", name):
            return "#" * int(heading[1]) + " "
        is_item = name.startswith(("List Bullet", "List Number")) or paragraph.find(f"{_W}pPr/{_W}numPr") is not None
        return "- " * is_item
