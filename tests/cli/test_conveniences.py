"""Help, completion, colour and `doctor`."""

import os
import re

import click
import pexpect
import pytest

from repl_plan.cli import cli as root
from tests.fake_openai import FakeOpenAI, error
from tests.support import COMMAND, cli, script_file


def commands(command=root, name="repl-plan"):
    yield name, command
    for word, below in getattr(command, "commands", {}).items():
        yield from commands(below, f"{name} {word}")


@pytest.mark.parametrize(("name", "command"), list(commands()), ids=dict(commands()))
def test_every_help_has_an_example(name, command):
    text = " ".join(command.get_help(click.Context(command)).split())
    assert re.search(rf"Examples?: .*{name}\b", text)


def test_the_version_is_printed():
    assert re.fullmatch(r"repl-plan, version \d+\.\d+\.\d+\n", cli("--version").stdout)


def test_the_shell_completes_a_flag():
    asked = {"_REPL_PLAN_COMPLETE": "bash_complete", "COMP_WORDS": "repl-plan solve --max-c", "COMP_CWORD": "2"}
    assert cli(env=asked).stdout == "plain,--max-calls\nplain,--max-cost\n"


@pytest.mark.parametrize("no_color", ["", "1"])
def test_no_color_turns_colours_off(no_color):
    command = [*COMMAND, "solve", "Go.", "--model", script_file(["answer(len('text'))"])]
    environment = os.environ | {"TERM": "xterm-256color", "NO_COLOR": no_color}
    with pexpect.spawn(command[0], command[1:], env=environment, encoding="utf-8", timeout=60) as terminal:
        screen = terminal.read()
    assert "finished" in screen
    assert bool(re.search(r"\x1b\[(\d+;)*[39]\dm", screen)) != bool(no_color)


@pytest.mark.parametrize(("reply", "state", "code"), [("ok", "ok", 0), (error(401, "bad key"), "FAIL", 1)])
def test_doctor_reports_each_part_and_fails_with_the_model(reply, state, code):
    with FakeOpenAI(lambda request: reply) as server:
        done = cli("doctor", "--model", "openai:x", "--base-url", server.url, env={"PATH": "/nowhere"})
    states = {part: state for state, part, *_ in map(str.split, done.stdout.splitlines())}
    assert (states["model"], states["kernel"], states["browser"], done.returncode) == (state, "ok", "note", code)
    assert {"sandbox", "pool", "extras"} < states.keys()
