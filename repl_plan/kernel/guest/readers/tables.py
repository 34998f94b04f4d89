"""Workbooks and Parquet files, as DataFrames."""

import re
import tempfile
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from repl_plan.errors import UsageError
from repl_plan.kernel.guest.readers import archives
from repl_plan.kernel.guest.readers.reading import Reading
from repl_plan.kernel.guest.readers.sheets import table_in
from repl_plan.kernel.input_files import Format, InputFile, format_by_content

MAX_PARQUET_VALUES = 250_000_000

_READ_AS_EMPTY = {
    "errors such as #N/A": (b' t="e"', rb' t="e"'),
    "formulas with no saved result (open it and save it again)": (
        b"</f>",
        rb'<c r="\w+"(?: s="\d+")?(?: t="n")?><f>[^<]*</f>(?:<v ?/>|<v></v>|</c>)',
    ),
    "lower parts of merged cells (save it as .xlsx)": (b"rows-spanned", rb'number-rows-spanned="(?!1")'),
}
"""In the XML of a sheet: a quick sign of each, and its pattern."""


def read_workbook(file: InputFile) -> Reading:
    from python_calamine import CalamineError, PasswordError

    archive = archives.open_zip(file) if format_by_content(file.content) is Format.ZIP else None
    gaps = _gaps_in(archive) if archive else []
    warnings = [f"{file.name} has {gap}, which are read as empty" for gap in gaps]
    try:
        sheets = _sheets(file.content, _true_suffix(archive))
    except PasswordError:
        raise archives.locked(file) from None
    except CalamineError as error:
        if not (limit := re.search(r"(?i)cell limit exceeded.* max (\d+)", str(error))):
            raise
        advice = "look for a stray cell far from the rest"
        raise UsageError(f"{file.name} has a sheet that spans more than {int(limit[1]):,} cells; {advice}") from None
    if not sheets:
        raise UsageError(f"{file.name} has only empty sheets")
    tables = {name: sheet.value for name, sheet in sheets.items()}
    notes = [f"sheet {name!r}: {note}" for name, sheet in sheets.items() for note in sheet.notes]
    return Reading(tables if len(tables) > 1 else tables.popitem()[1], warnings, notes)


def _sheets(content: bytes, suffix: str) -> dict[str, Reading]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets = {}
    knows_merged = suffix != ".ods"  # The library cannot list that format's merged cells.
    with tempfile.TemporaryDirectory() as folder:  # Given bytes, the library would not say why it cannot read them.
        (path := Path(folder, f"workbook{suffix}")).write_bytes(content)
        with CalamineWorkbook.from_path(path) as workbook:
            for about in workbook.sheets_metadata:
                if about.typ != SheetTypeEnum.WorkSheet:
                    continue
                cells = workbook.get_sheet_by_name(about.name, load_merged_cells=knows_merged)
                if sheet := table_in(cells, knows_merged):
                    if about.visible != SheetVisibleEnum.Visible:
                        sheet.notes.append("it is hidden")
                    sheets[about.name] = sheet
    return sheets


def _true_suffix(archive: ZipFile | None) -> str:
    if archive is None:
        return ".xls"
    names = archive.namelist()
    return ".ods" if "mimetype" in names else ".xlsb" if "xl/workbook.bin" in names else ".xlsx"


def _gaps_in(archive: ZipFile) -> list[str]:
    """The workbook library says nothing of these. Looking for them also checks the archive before it gets that."""
    gaps = {
        gap
        for member, piece in archives.pieces_of(archive)
        if member.startswith(("xl/worksheets/", "content.xml"))
        for gap, (sign, pattern) in _READ_AS_EMPTY.items()
        if sign in piece and re.search(pattern, piece)
    }
    return sorted(gaps)


def read_parquet(file: InputFile) -> Reading:
    import pandas as pd
    import pyarrow as pa
    import pyarrow.parquet as pq

    if file.content.endswith(b"PARE"):
        raise archives.locked(file)
    parquet = pq.ParquetFile(pa.BufferReader(file.content), page_checksum_verification=True)
    about = parquet.metadata
    if about.num_rows * about.num_columns > MAX_PARQUET_VALUES:
        raise UsageError(f"{file.name} has more than the limit of {MAX_PARQUET_VALUES:,} values")
    if (
        sum(about.row_group(number).total_byte_size for number in range(about.num_row_groups))
        > archives.MAX_UNPACKED_BYTES
    ):
        raise archives.too_large(file)
    table = parquet.read(use_threads=False)  # Each thread's stack would count against the kernel's memory.
    frame: Any = table.to_pandas(use_threads=False)
    for name, column in zip(table.column_names, table.columns, strict=True):
        if column.null_count and column.type == pa.int64() and name in frame:  # As floats, long ids would be rounded.
            frame[name] = column.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get).array
    return Reading(frame)
