"""The official JSON files, streamed once into a SQLite file in the cache."""

import codecs
import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import ijson
from filelock import FileLock

from repl_plan._util import folders
from repl_plan._util.text import one_line
from repl_plan.envs.webshop.products import Product
from repl_plan.errors import UsageError

_FILES = (
    ("items_shuffle.json", "items_ins_v2.json", "items_human_ins.json"),
    ("items_shuffle_1000.json", "items_ins_v2_1000.json", "items_human_ins.json"),
)
_SCHEMA = """
    CREATE TABLE products (id INTEGER PRIMARY KEY, asin TEXT UNIQUE, body TEXT);
    CREATE VIRTUAL TABLE search USING fts5(text, content='', tokenize='porter unicode61');
    CREATE TABLE goals (id INTEGER PRIMARY KEY, kind TEXT, asin TEXT, body TEXT);
    CREATE TEMP TABLE notes (kind TEXT, asin TEXT, body TEXT, PRIMARY KEY (kind, asin));
"""


def index_of(data: Path) -> Path:
    files = _find_files(data)
    versions = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    index = (
        folders.cache() / "webshop" / f"{hashlib.sha256(repr((_SCHEMA, versions)).encode()).hexdigest()[:16]}.sqlite"
    )
    index.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(index.with_suffix(".lock")):
        if not index.exists():
            partial = index.with_suffix(".partial")
            partial.unlink(missing_ok=True)
            with closing(sqlite3.connect(partial)) as database, database:
                _fill(database, *files)
            partial.rename(index)
    return index


def _find_files(data: Path) -> list[Path]:
    for folder in (data, data / "data", data / "webshop"):
        for names in _FILES:
            if all((folder / name).is_file() for name in names):
                return [folder / name for name in names]
    raise UsageError(
        f"no WebShop data in {data}: give --data the folder with {', '.join(_FILES[1])}, "
        "which setup.sh of github.com/princeton-nlp/WebShop downloads"
    )


def _fill(database: sqlite3.Connection, products: Path, attributes: Path, instructions: Path) -> None:
    database.executescript(_SCHEMA)
    for kind, file in (("synthetic", attributes), ("human", instructions)):
        notes = ((kind, asin, json.dumps(body)) for asin, body in _stream(file, ijson.kvitems, ""))
        database.executemany("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", notes)
    for number, row in enumerate(_stream(products, ijson.items, "item"), start=1):
        try:
            _add(database, row)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise UsageError(f"{products}: product {number} or its instructions cannot be read: {error!r}") from None


def _add(database: sqlite3.Connection, row: dict[str, Any]) -> None:
    asin = row["asin"]
    if asin == "nan" or len(asin) > 10:
        return
    found = database.execute("SELECT kind, body FROM notes WHERE kind IN ('synthetic', 'human') AND asin = ?", [asin])
    notes = {kind: json.loads(body) for kind, body in found}
    synthetic = notes.get("synthetic", {})
    product = Product.from_row(row, synthetic.get("attributes", []))
    added = database.execute("INSERT OR IGNORE INTO products VALUES (NULL, ?, ?)", [asin, json.dumps(vars(product))])
    if not added.rowcount:
        return
    database.execute("INSERT INTO search (rowid, text) VALUES (?, ?)", [added.lastrowid, product.searchable])
    for kind, goal in [("synthetic", synthetic), *(("human", each) for each in notes.get("human", []))]:
        if goal.get("instruction") and goal.get("instruction_attributes"):
            database.execute("INSERT INTO goals VALUES (NULL, ?, ?, ?)", [kind, asin, json.dumps(goal)])


def _stream(file: Path, parse: Callable[..., Iterator[Any]], prefix: str) -> Iterator[Any]:
    try:
        with file.open("rb") as stream:
            stream.seek(3 if stream.read(3) == codecs.BOM_UTF8 else 0)
            yield from parse(stream, prefix, use_float=True)
    except (OSError, ijson.JSONError, UnicodeError) as error:
        raise UsageError(f"cannot read {file} as JSON: {one_line(str(error))}") from None
