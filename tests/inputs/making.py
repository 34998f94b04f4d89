"""The bytes of files that people have."""

import io
import zipfile
from datetime import date

HEADER = ["city", "total", "day"]
ROWS = [["Lyon", 12, date(2024, 5, 1)], ["Graz", 7.5, date(2024, 5, 2)]]


def saved(save):
    save(buffer := io.BytesIO())
    return buffer.getvalue()


def workbook(rows=(HEADER, *ROWS), *, change=lambda book: None, **other_sheets):
    import openpyxl

    book = openpyxl.Workbook()
    for sheet, each in [(book.active, rows), *((book.create_sheet(name), each) for name, each in other_sheets.items())]:
        for row in each:
            sheet.append(row)
    change(book)
    return saved(book.save)


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def members_of(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def ods(rows, repeats=(1, 1), spans=None):
    """Each row and each number stands that many times. A text in `spans` is merged over so many rows."""

    def cell(value):
        if isinstance(value, str):
            span = f'table:number-rows-spanned="{spans[value]}"' if value in (spans or {}) else ""
            return f'<table:table-cell office:value-type="string" {span}><text:p>{value}</text:p></table:table-cell>'
        kind, key = ("date", "date-value") if isinstance(value, date) else ("float", "value")
        return f'<table:table-cell office:value-type="{kind}" office:{key}="{value}" {across}/>'

    down, across = map('table:number-{}-repeated="{}"'.format, ("rows", "columns"), repeats)
    xml = "".join(f"<table:table-row {down}>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = f'<office:spreadsheet><table:table table:name="Orders">{xml}</table:table></office:spreadsheet>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest:manifest/>", "content.xml": content})


def pdf(*pages, change=lambda writer: None):
    from pypdf import PdfWriter
    from pypdf.generic import DictionaryObject, NameObject, StreamObject

    def names(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    font = names(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    writer = PdfWriter()
    for text in pages:
        page, stream = writer.add_blank_page(595, 842), StreamObject()
        lines = " ".join(f"({line}) Tj T*" for line in text.splitlines())
        stream.set_data(f"BT /F 10 Tf 14 TL 50 800 Td {lines} ET".encode())
        page.update(names(Resources=names(Font=names(F=font))))
        page.replace_contents(stream)
    change(writer)
    return saved(writer.write)


def word(body="", *, change=lambda document: None):
    """`body` is XML, after what `change` adds."""
    from docx import Document

    change(document := Document())
    members = members_of(saved(document.save))
    members["word/document.xml"] = members["word/document.xml"].replace(b"<w:sectPr", body.encode() + b"<w:sectPr")
    return zipped(members)
