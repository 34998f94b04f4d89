"""Compressed files, which may unpack to far more than they seem to hold."""

import gzip
import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace

from repl_plan.errors import UsageError
from repl_plan.kernel.guest.readers.reading import Reading, text_of
from repl_plan.kernel.input_files import InputFile

MAX_UNPACKED_BYTES = 1024**3

_PIECE_BYTES = 1024**2
_ENCRYPTED = 0x1


def read_gzip(file: InputFile) -> Reading:
    with gzip.open(io.BytesIO(file.content)) as stream:
        stream.seek(MAX_UNPACKED_BYTES)  # This unpacks, but keeps nothing.
        if stream.read(1):
            raise too_large(file)
        stream.seek(0)
        return text_of(replace(file, name=f"the content of {file.name}", content=stream.read()))


def open_zip(file: InputFile) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(file.content))
    if sum(member.file_size for member in archive.filelist) > MAX_UNPACKED_BYTES:
        raise too_large(file)
    if any(member.flag_bits & _ENCRYPTED or member.filename == "encrypted-package" for member in archive.filelist):
        raise locked(file)
    return archive


def pieces_of(archive: zipfile.ZipFile) -> Iterator[tuple[str, bytes]]:
    """With their member's name. This fails at a member that is damaged, or is larger than the archive says."""
    for member in archive.filelist:
        with archive.open(member) as stream:
            while piece := stream.read(_PIECE_BYTES):
                yield member.filename, piece


def too_large(file: InputFile) -> UsageError:
    return UsageError(f"{file.name} unpacks to more than the limit of 1 GiB")


def locked(file: InputFile) -> UsageError:
    return UsageError(f"{file.name} is locked with a password; save a copy without one")
