"""The audit hook alone, as on macOS."""

import socket
from pathlib import Path

import pytest

from repl_plan.kernel import sandbox
from tests.support import play


@pytest.fixture(autouse=True)
def no_landlock(monkeypatch):
    monkeypatch.setattr(sandbox, "landlock_abi", lambda: 0)


def refused(attempts, **settings):
    played = play(
        *(f"import os, socket, sqlite3\n{code}" for code in attempts.values()), "answer(1)", max_turns=30, **settings
    )
    errors = dict(zip(attempts, (cell.error for cell in played.cells()), strict=False))
    assert all("Permission denied" in error for error in errors.values() if error), errors
    return {name for name, error in errors.items() if error}, played.result.warnings


def test_the_rules_on_paths_and_the_network_hold(tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "note.txt").write_text("private")
    Path("link.txt").symlink_to(outside / "note.txt")
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = {
            "connect": f"socket.socket().connect({server.getsockname()})",
            "work": "open('mine.txt', 'w').close(); open('mine.txt'); open(os.environ['TMPDIR'] + '/a', 'w')",
            "read": f"open('{outside}/note.txt')",
            "link": "open('link.txt')",
            "list": f"os.listdir('{outside}')",
            "write": f"open('{outside}/new.txt', 'w')",
            "database": f"sqlite3.connect('{outside}/new.db')",
            "mode": f"os.chmod('{outside}/note.txt', 0o666)",
            "move": f"os.rename('mine.txt', '{outside}/mine.txt')",
        }
        names, warnings = refused(attempts)
        assert names == attempts.keys() - {"work"} and "--allow-net" in warnings[0]
        assert refused(attempts, allow_read=outside, allow_net=True)[0] == {"write", "database", "mode", "move"}
        assert refused(attempts, allow_write=outside)[0] == {"connect"}


def test_with_nobody_to_ask_a_program_is_refused_and_a_fork_is_not():
    in_a_fork = "import multiprocessing, os\nwith multiprocessing.Pool(1) as pool:\n    pool.map({}, ['touch a'])"
    played = play("!touch a", in_a_fork.format("len"), in_a_fork.format("os.system"), "answer(1)")
    assert [bool(cell.error) for cell in played.cells()] == [True, False, True, False]
    assert not Path("a").exists() and "--sandbox off" in played.result.warnings[0]


def test_the_first_program_asks():
    asked = []
    result = play("!touch a", "!touch b\nanswer(1)", on_question=lambda text: asked.append(text) or "yes").result
    assert len(result.changes) == 2 and len(asked) == 1 and "touch a" in asked[0]
