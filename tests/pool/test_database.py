import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.pool.making import fill, ids, recording
from tests.support import ROOT, script_file

WRITER = """
import sys
from pathlib import Path
from repl_plan.pool.store import Store
from tests.pool.making import fill, recording

path, name = Path(sys.argv[1]), sys.argv[2]
print("ready", flush=True)
input()
for number in range(10):
    fill(path, recording(f"{name}-{number}"))
if name == "doomed":
    with Store(path) as store, store.transaction():
        store.put(recording("half", code="word " * 600_000))  # Large enough to reach the disk uncommitted.
        print("writing", flush=True)
        input()
"""


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def foreign(path):
    path.unlink()
    execute(path, "CREATE TABLE customers (name)")


def overwrite_last_page(path):
    path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096)


@pytest.mark.parametrize(
    ("spoil", "word"),
    [
        (lambda path: path.write_text("\n"), "damaged"),
        (lambda path: path.write_text("not a database\n" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:10_000]), "damaged"),
        (overwrite_last_page, "damaged"),
        (lambda path: execute(path, "PRAGMA user_version = 99"), "upgrade"),
        (foreign, "not a repl-plan pool"),
    ],
)
def test_a_file_that_cannot_be_used_is_reported_and_untouched(command, pool, spoil, word):
    spoil(fill(pool, recording("a")))
    before = pool.read_bytes()
    for args in (["pool", "list"], ["pool", "unpin", "heat"], ["solve", "Go.", "--model", script_file(["answer()"])]):
        assert word in command(*args, code=1)
    assert pool.read_bytes() == before


def test_a_garbled_entry_is_reported(command, pool):
    execute(fill(pool, recording("a")), "UPDATE calls SET body = '{'")
    assert "damaged" in command("pool", "show", "a", code=1)


def test_eight_writers_and_one_that_is_killed_lose_nothing(pool):
    names = ["doomed", *"abcdefgh"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1, "cwd": ROOT}
    doomed, *others = writers = [subprocess.Popen([sys.executable, "-c", WRITER, pool, n], **pipes) for n in names]
    assert [writer.stdout.readline() for writer in writers] == ["ready\n"] * 9
    for writer in writers:
        writer.stdin.write("go\n")
    assert doomed.stdout.readline() == "writing\n"
    doomed.kill()
    for writer in writers:
        writer.communicate()
    assert [writer.returncode for writer in others] == [0] * 8
    assert set(ids(pool)) == {f"{name}-{number}" for name in names for number in range(10)}
    assert execute(pool, "PRAGMA integrity_check") == [("ok",)]
