"""Reading the files that users hand us."""

from pathlib import Path

from repl_plan.errors import UsageError

MAX_FILE_BYTES = 1024**3


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """A file's text as its author saw it: no byte-order mark, and `\\n` at the end of lines."""
    from charset_normalizer import from_bytes

    file = Path(path).expanduser()
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise UsageError(f"{path} is larger than the limit of 1 GiB")
        data = file.read_bytes()
        # Left to choose among all code pages, the detector misreads short Western files.
        text = data.decode(encoding) if encoding else from_bytes(data, cp_isolation=_USUAL_ENCODINGS).best()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (LookupError, UnicodeError) as error:
        raise UsageError(f"cannot read {path} as {encoding}: {error}") from None
    if text is None:
        raise UsageError(f"{path} is not UTF-8, UTF-16 or cp1252 text; name its encoding with --encoding")
    return str(text).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


_USUAL_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]
