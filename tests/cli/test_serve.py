"""`repl-plan serve`, as the MCP SDK's own client sees it."""

import asyncio
import json
import os
import signal
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from mcp import Client
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.shared.exceptions import MCPError

import repl_plan
from repl_plan.errors import UsageError
from repl_plan.inputs.noted import without_notices
from repl_plan.journal.runs import last_conversation, list_runs
from repl_plan.models import engine
from repl_plan.result import Result
from repl_plan.serving.inputs import read_inputs
from repl_plan.serving.results import tool_result
from repl_plan.serving.tools import tools_for
from repl_plan.session.overrides import Overrides
from repl_plan.session.sessions import run_job
from tests.support import COMMAND, cell, cli, is_gone, script_file, start_cli, wait_until

TOTAL = '''"""Total the orders."""
def main(orders, times=1):
    total = sum(int(line.split(",")[1]) for line in orders.splitlines()[1:]) * times
    open("total.txt", "w").write(str(total))
    return total
'''
RUNS_CODE = "from repl_plan.cells import noisy\ndef main(code):\n    return eval(code)\n"
NOISY = """import os, sys
print("loading")
def noisy():
    print("half a line", end="")
    os.system("echo from a program")
    return sys.stdin.read()
"""
WAITS = "[open('pid', 'w').write(str(__import__('os').getpid())), __import__('time').sleep(100)]"
ASKS_FOR_NETWORK = "# /// script\n# [tool.repl-plan]\n# version = 1\n# allow_net = true\n# ///\n"


@asynccontextmanager
async def serving(*words, cwd=None):
    process = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "serve", *words], env=os.environ, cwd=cwd)
    with Path("../log").open("w") as log:
        async with Client(stdio_client(process, errlog=log)) as client:
            yield client
    assert "Traceback" not in Path("../log").read_text()


async def call(client, tool, /, **arguments):
    result = await client.call_tool(tool, arguments)
    fields = result.structured_content
    assert json.loads(result.content[0].text) == fields and result.is_error == (fields["status"] != "finished")
    return fields


def kernel_is_waiting():
    return Path("pid").exists() and Path("pid").read_text()


async def test_recipes_are_tools():
    Path("weekly total.py").write_text(TOTAL)
    Path("orders.csv").write_text("city,euros\nLyon,3\nGraz,4\n")
    repl_plan.run("weekly total.py", inputs={"orders": "city,euros\nLyon,2\nGraz,5\n"}, accept=True)
    Path("code.py").write_text(RUNS_CODE)
    Path("tools.py").write_text(NOISY)
    recipe = Path("weekly total.py").read_text()

    async with serving("weekly total.py", "code.py", "--tools", "tools.py") as client:
        total, _ = (await client.list_tools()).tools
        assert (total.name, total.description) == ("weekly_total", "Total the orders.")
        assert total.input_schema["required"] == ["orders"]
        assert "city, euros" in total.input_schema["properties"]["orders"]["description"]

        # Calls that overlap each get only their own changes, and nothing that a tool prints or reads is on the wire.
        summed, noisy = await asyncio.gather(
            call(client, "weekly_total", orders={"path": "orders.csv"}, times=2),
            call(client, "code", code="[noisy(), '\\ud800', float('nan'), 2**80]"),
        )
        changes = [{"path": "total.txt", "change": "changed"}]
        run = summed.pop("run")
        assert summed == {"status": "finished", "answer": 14, "error": None, "warnings": [], "changes": changes}
        assert (noisy["answer"], noisy["changes"]) == (["", "\\ud800", "nan", 2**80], [])
        assert "+14" in repl_plan.diff(run)

        drifted = await call(client, "weekly_total", orders="city,dollars\nLyon,3\nGraz,4\n")
        assert drifted["status"] == "failed" and "euros" in drifted["error"] and not drifted["changes"]
        assert (await call(client, "code", code="open('weekly total.py', 'w')"))["status"] == "failed"
        assert Path("weekly total.py").read_text() == recipe

        for arguments, cause in [({}, "'orders' is missing"), ({"orders": "", "accept": True}, "takes orders, times")]:
            refused = await call(client, "weekly_total", **arguments)
            assert refused["run"] is None and cause in refused["error"]
        with pytest.raises(MCPError, match="no tool 'solve'"):
            await client.call_tool("solve", {"task": "Go."})

        waiting = asyncio.create_task(call(client, "code", code=WAITS))
        await asyncio.to_thread(wait_until, kernel_is_waiting)
        waiting.cancel()
        for text, cause in [("def main(:", "line 1"), (ASKS_FOR_NETWORK + RUNS_CODE, "asks for --allow-net")]:
            Path("code.py").write_text(text)
            assert cause in (await call(client, "code", code="1"))["error"]
            assert len((await client.list_tools()).tools) == 2
        assert list_runs()[0].status == "interrupted" and is_gone(int(Path("pid").read_text()))


async def test_solve_keeps_to_the_servers_folder_and_limits():
    Path("notes.txt").write_text("the file's text")
    model = script_file(["answer([named, file])"])
    async with serving("--folder", str(Path.cwd()), "--model", model, "--max-calls", "1", cwd="/") as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["solve"]
        inputs = {"named": "notes.txt", "file": {"path": "notes.txt"}}
        assert (await call(client, "solve", task="Go.", inputs=inputs))["answer"] == ["notes.txt", "the file's text"]
        stopped = await call(client, "solve", task="Go.")
        assert stopped["status"] == "limit" and "--max-calls" in stopped["error"]
        for arguments, cause in [
            ({"task": "Go.", "max_calls": 9}, "no argument 'max_calls'"),
            ({"task": " "}, "what to do"),
            ({"task": "Go.", "inputs": ["notes.txt"]}, "must be an object"),
            ({"task": "Go.", "inputs": {"my notes": "a"}}, "cannot be its name"),
            ({"task": "Go.", "inputs": {"x": {"path": "\x01" * 2_000 + "*"}}}, "\x01"),
        ]:
            assert cause in (await call(client, "solve", **arguments))["error"]
    with pytest.raises(UsageError, match="no conversation"):
        last_conversation(Path.cwd())


async def test_a_local_model_is_loaded_once_for_all_calls(monkeypatch):
    commands = []

    class Process:
        is_alive, memory = True, 0

        def ask(self, command, forward):
            commands.append(command)
            return 8_192 if "load" in command else {"text": cell("answer(1)")}

    monkeypatch.setattr(engine, "_EngineProcess", Process)
    monkeypatch.setattr(engine.Engine, "_shared", {})
    monkeypatch.setattr(engine.weights, "quantised_folder", lambda source: Path.cwd())
    tool = tools_for([], Overrides(model="local:maker/tiny"), trust=False)["solve"]
    assert [(await run_job(tool.job({"task": "Go."}))).answer for _ in range(2)] == [1, 1]
    assert sum("load" in command for command in commands) == 1


@pytest.mark.parametrize("how", ["closes the pipes", "sends SIGTERM"])
def test_a_run_stops_when_the_client(how):
    Path("code.py").write_text("def main(code):\n    return eval(code)\n")
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "code", "arguments": {"code": WAITS}}},
    ]
    with start_cli("serve", "code.py", stdin=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        print("not JSON", *(json.dumps({"jsonrpc": "2.0", **each}) for each in messages), sep="\n", file=server.stdin)
        server.stdin.flush()
        wait_until(kernel_is_waiting)
        if how == "sends SIGTERM":
            server.send_signal(signal.SIGTERM)
            assert server.wait(60) == 130 and "Traceback" not in server.stderr.read()
        else:
            for pipe in (server.stdout, server.stderr, server.stdin):
                pipe.close()
            server.wait(60)
    assert list_runs()[0].status == "interrupted" and is_gone(int(Path("pid").read_text()))


def test_only_plain_files_inside_the_folder_are_inputs(tmp_path, monkeypatch):
    (tmp_path / "work-2").mkdir()
    for name in ("../outside.txt", "../work-2/a.txt", ".env", "a.txt", "-", "~"):
        Path(name).write_text(name)
    Path("sub").mkdir()
    for name, target in {"out.txt": "../outside.txt", "up": "..", "env.md": ".env", "in.csv": "a.txt"}.items():
        Path(name).symlink_to(target)
    Path("loop").symlink_to("loop")
    os.mkfifo("pipe")

    def read(path):
        return without_notices(read_inputs({"x": {"path": path}}))[0]["x"]

    assert {read(path) for path in ("a.txt", "sub/../a.txt", "in.csv", f"{Path.cwd()}/a.txt")} == {"a.txt"}
    assert [read(path) for path in ("-", "~", "sub", "a.*")] == ["-", "~", Path.cwd() / "sub", [Path.cwd() / "a.txt"]]
    outside = ["../outside.txt", "../missing", "../work-2/a.txt", str(tmp_path), "out.txt", "up", "up/outside.txt"]
    refused = {
        "leads outside": [*outside, "../*.txt", "*.txt", "u*/*.txt"],
        "credentials": [".env", "./.env", "sub/../.env", "env.md", ".en*", "*.md"],
        "no file": ["missing.txt", "~/a.txt", "pipe", "loop", "x" * 5_000, "*.pdf", "a.txt/"],
        "must be a string": ["", "a.txt\0", 3, None, ["a.txt"]],
    }
    for cause, paths in refused.items():
        for path in paths:
            with pytest.raises(UsageError, match=cause):
                read(path)
    for value in ({"file": "a.txt"}, {"path": "a.txt", "encoding": "latin-1"}, [{"path": "a.txt"}], None):
        with pytest.raises(UsageError, match="must be a string"):
            read_inputs({"x": value})
    monkeypatch.setenv("HOME", str(Path.cwd()))
    with pytest.raises(UsageError, match=r"home folder.*--folder"):
        read("a.txt")


def test_what_is_wrong_is_refused_at_the_start(monkeypatch):
    Path("old").mkdir()
    for name in ("a.py", "old/a.py"):
        Path(name).write_text(TOTAL)
    Path("net.py").write_text(ASKS_FOR_NETWORK + TOTAL)
    for words, cause in {
        "a.py old/a.py": "both be the tool a",
        "missing.py": "cannot read missing.py",
        "net.py": "asks for --allow-net",
        "--max-calls -1": "--max-calls",
        "--model bogus": "unknown model",
        "a.py --tools none.py": "none.py: no such file",
        "a.py --mcp none.json": "none.json",
        f"--model {script_file('answer(1)')} --max-cost 1": "needs the price",
    }.items():
        done = cli("serve", *words.split(), input="")
        assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1) and cause in done.stderr

    tool = tools_for(["net.py"], Overrides(), trust=True)["net"]
    assert tool.job({"orders": ""}).settings.allow_net
    Path("net.py").write_text(ASKS_FOR_NETWORK.replace("allow_net = true", 'allow_write = [".."]') + TOTAL)
    with pytest.raises(UsageError, match="asks for --allow-write"):
        tool.job({"orders": ""})

    Path("mcp.py").write_text("raise ImportError")
    done = cli(
        "serve", env={"PYTHONPATH": os.pathsep.join([str(Path.cwd()), os.environ.get("PYTHONPATH", "")])}, input=""
    )
    assert (done.returncode, done.stdout) == (2, "") and "needs the mcp extra" in done.stderr


def test_a_doubted_answer_is_an_error_that_still_has_it():
    result = tool_result(Result(run="abc", status="unsure", answer=0, error="another way gave 3"))
    assert result.is_error and result.structured_content.items() >= {("answer", 0), ("error", "another way gave 3")}


def test_a_huge_answer_goes_to_a_file(home):
    (home / "runs" / "abc").mkdir(parents=True)
    result = tool_result(Result(run="abc", status="finished", answer=list(range(100_000)), warnings=["mind"]))
    fields = result.structured_content
    assert "answer" not in fields and fields["warnings"] == ["mind"] and len(result.content[0].text) < 3_000
    assert fields["too_long"]["start_of_answer"].startswith("[0, 1, 2")
    assert json.loads(Path(fields["too_long"]["whole_result"]).read_text())["answer"] == list(range(100_000))
