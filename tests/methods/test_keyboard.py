"""`repl-plan teach` at a terminal."""

import os
from pathlib import Path

import pexpect
import pytest

from tests.support import COMMAND

UP, TAB, CTRL_C, CTRL_D = "\x1b[A", "\t", "\x03", "\x04"


@pytest.fixture
def terminal():
    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    arguments = [*COMMAND[1:], "teach", "Double it.", "--json"]
    with pexpect.spawn(COMMAND[0], arguments, env=environment, encoding="utf-8", timeout=60) as process:
        yield process


def at(terminal, prompt, keys):
    terminal.expect_exact("\x1b[?2004h")  # Sent once for each new prompt, unlike its text.
    terminal.expect_exact(prompt)
    terminal.send(keys)


def test_history_completion_blocks_and_children(terminal):
    at(terminal, "main>", f"a slip{CTRL_C}tally_of_all = 1\r")
    at(terminal, "main>", "for n in (1, 2):\rtally_of_all += n\r\r")
    at(terminal, "main>", UP)
    terminal.expect_exact("tally_of_all")
    terminal.send("\r\r")
    at(terminal, "main>", f"answer(double(tally_o{TAB}")
    terminal.expect_exact("f_all")
    terminal.send("))\r")
    at(terminal, "double", "Twice the number.\r")
    at(terminal, "double>", "answer(get_args() * 2)\r")
    terminal.expect_exact('"answer": 14')


def test_ctrl_d_ends_the_run_even_inside_parallel(terminal):
    at(terminal, "main>", "parallel(double, [1, 2])\r")
    at(terminal, "double", CTRL_D)
    terminal.expect_exact('"status": "interrupted"')


def test_ctrl_c_stops_a_running_cell(terminal):
    at(terminal, "main>", "import time; open('began', 'w'); time.sleep(100)\r")
    while not Path("began").exists():
        terminal.expect([pexpect.TIMEOUT], timeout=0.05)
    terminal.send(CTRL_C)
    terminal.expect_exact('"status": "interrupted"')
