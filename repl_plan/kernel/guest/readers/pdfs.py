"""A PDF's text, page by page."""

import io
from typing import TYPE_CHECKING

from repl_plan._util.text import counted, one_line
from repl_plan.errors import UsageError
from repl_plan.kernel.guest.readers import archives
from repl_plan.kernel.guest.readers.reading import Reading, page_mark
from repl_plan.kernel.input_files import InputFile

if TYPE_CHECKING:
    from pypdf import PdfReader

MAX_PAGES = 10_000


def read_pdf(file: InputFile) -> Reading:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError, LimitReachedError

    try:
        pdf = PdfReader(io.BytesIO(file.content))
        if len(pdf.pages) > MAX_PAGES:
            raise UsageError(f"{file.name} has more than the limit of {MAX_PAGES:,} pages")
        pages = [page.extract_text().strip() for page in pdf.pages]
        fields = _filled_fields(pdf)
    except FileNotDecryptedError:
        raise archives.locked(file) from None
    except LimitReachedError as error:
        raise UsageError(f"{file.name} is past a limit of the PDF reader: {one_line(str(error))}") from None
    parts = [f"{page_mark(number)}\n{text}\n" for number, text in enumerate(pages, start=1)]
    reading = Reading("".join(parts), notes=[f"{counted(len(pages), 'page')}, each under a line like {page_mark(1)!r}"])
    if fields:
        reading.value += "--- form fields ---\n" + "".join(fields)
        reading.notes.append("what was filled into its form is at the end, under '--- form fields ---'")
    if not any(pages):
        reading.warnings.append(f"{file.name} has no text; if it is a scan, put it through OCR first")
    elif blank := [str(number) for number, text in enumerate(pages, start=1) if not text]:
        which = f"{len(blank):,} of its {len(pages):,} pages ({one_line(', '.join(blank), 60)})"
        reading.warnings.append(f"{file.name} has no text on {which}, which may be scans")
    return reading


def _filled_fields(pdf: "PdfReader") -> list[str]:
    """They are no part of a page's text."""
    fields = (pdf.get_fields() or {}).items()
    return [f"{name}: {field['/V']}\n" for name, field in fields if field.get("/V") and field.get("/FT") != "/Sig"]
