import os
import pty
import re
import subprocess
from contextlib import suppress

from tests.support import COMMAND, script_file

MARKUP = "[/end] [red]x [/"


def on_terminal(*args):
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "160"}
    with subprocess.Popen([*COMMAND, *args], stdin=terminal, stdout=terminal, stderr=terminal, env=environment) as cli:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # How Linux says that the other end has closed.
            while chunk := os.read(screen, 65536):
                shown += chunk
    os.close(screen)
    assert cli.returncode == 0, shown
    return shown.decode()


def test_text_stays_text_and_the_keyboard_is_not_read(home):
    cells = [
        "import sys\nprint('\\x1b]0;title\\x07', sys.stdin.read())\ninput()",
        f"m = {MARKUP!r}\nprint('out', m)\nraise ValueError(m)",
        "answer(f'final {m} \\x1b]0;title\\x07')",
    ]
    live = on_terminal("solve", f"task {MARKUP}", "--model", script_file(cells))
    shown_later = on_terminal("show", next((home / "runs").iterdir()).name)
    for shown in (live, shown_later):
        plain = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", shown)
        assert all(f"{before}{MARKUP}" in plain for before in ("task ", "m = '", "out ", "ValueError: ", "final "))
        assert "\x1b]" not in shown
    assert live.rfind("\x1b[?25h") > live.rfind("\x1b[?25l"), "the cursor is shown again"
