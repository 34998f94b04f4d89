import asyncio
import json
import shutil
import socket
import subprocess
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import psutil
import pytest

import repl_plan
from repl_plan.tools.mcp_config import read_config
from repl_plan.tools.mcp_servers import connect_all
from tests.support import cli, is_gone, play, script_file, wait_until

SERVER = str(Path(__file__).with_name("server.py"))
STDIO = {"command": sys.executable, "args": [SERVER]}


def config(**servers):
    """As Notepad saves it."""
    path = Path("mes serveurs é.json")
    path.write_text(json.dumps({"mcpServers": servers}, indent=2, ensure_ascii=False), "utf-8-sig", newline="\r\n")
    return str(path)


@pytest.fixture
def port():
    """Bound, so that nothing else has it, but not listening."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@pytest.fixture
def http_server(request, port):
    transport = getattr(request, "param", "streamable-http")
    with subprocess.Popen([sys.executable, SERVER, transport, str(port)]) as process:
        try:
            wait_until(lambda: any(each.status == "LISTEN" for each in psutil.Process(process.pid).net_connections()))
            yield process
        finally:
            process.kill()


def test_stdio_from_the_command_line_leaves_no_server():
    servers = config(shop=STDIO | {"env": {"WORD": "café ${SIZE}", "PORT": 1}}, off={"disabled": True})
    model = script_file("""
import datetime, decimal
text, picture, sound, file = everything()
echoed = echo({'on': (datetime.date(2030, 1, 2), decimal.Decimal('1.10'))})
parts = [text, picture.size, list(sound), list(file), echoed]
answer([add(2), parallel(add, [5, 6]), who_am_i(), parts])""")
    host = {"SIZE": "large", "OPENAI_API_KEY": "made-up"}
    done = cli("solve", "Go.", "--mcp", servers, "--model", model, env=host)
    assert done.returncode == 0, done.stderr
    three, several, server, parts = json.loads(done.stdout)
    assert parts == ["Found:\nfile:///a.pdf\nA note.", [3, 2], [1, 2], [255], {"on": ["2030-01-02", "1.10"]}]
    assert (three, several, server["word"], server["key"]) == (3, [6, 7], "café large", None)
    assert is_gone(server["pid"])


def test_two_servers_with_errors_and_deaths(http_server, port):
    played = play(
        *("web_fail()", "web_add('many')", "total = web_add(1, b=2) + local_add(3)"),
        *("local_die()", "local_add(1)", "web_die()", "web_add(1)", "answer(total)"),
        mcp=config(web={"url": f"http://127.0.0.1:{port}/mcp"}, local=STDIO),
    )
    assert played.answer == 7
    assert ["ToolError" in (cell.error or "") for cell in played.cells()] == [1, 1, 0, 1, 1, 1, 1, 0]
    assert "web_add(a: int, b: int = 1) -> int: Add two numbers." in played.prompts()[0]


@pytest.mark.parametrize("http_server", ["sse"], indirect=True)
async def test_the_older_http_transport(http_server, port):
    url = f"http://127.0.0.1:{port}/sse"
    async with AsyncExitStack() as cleanup:
        add, *others = await connect_all(config(old={"type": "sse", "url": url}), cleanup)
        unnamed, *_ = await connect_all(config(old={"url": url}), cleanup)
        assert [await add.call([2], {}), await unnamed.call([3], {})] == [3, 4]
    assert [tool.name for tool in others] == ["who_am_i", "old_fail", "die", "everything", "echo"]


async def connect(path):
    async with AsyncExitStack() as cleanup:
        return await connect_all(path, cleanup)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{\n"mcpServers": {,}}', "line 2"),
        ("[]", 'no "mcpServers"'),
        ('{"mcpServers": {"a": {}}}', 'needs a "command" or a "url"'),
        ('{"mcpServers": {"a": {"command": "x", "args": "-v"}}}', 'a list as its "args"'),
        ('{"mcpServers": {"a": {"command": "${NEVER_SET}"}}}', "variable 'NEVER_SET'"),
        ('{"servers": {"a": {"command": "${input:never-set}"}}}', "variable 'NEVER_SET', for"),
        ('{"servers": {"a": {"command": "${config:python.path}"}}}', "only the editor knows"),
        ('{"servers": {"a": {"command": "x", "envFile": "gone.env"}}}', "gone.env"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
async def test_a_bad_config_is_one_line(text, said):
    Path("mcp.json").write_text(text)
    with pytest.raises(repl_plan.UsageError, match=said):
        await connect("mcp.json")


async def test_a_server_that_will_not_start_is_one_line(port):
    for server, said in [
        ({"command": "./no-such-program"}, "no-such-program"),
        ({"command": sys.executable, "args": ["-c", "raise SystemExit('set SHOP_TOKEN')"]}, "set SHOP_TOKEN"),
        ({"url": f"http://127.0.0.1:{port}/mcp"}, "connect"),
    ]:
        with pytest.raises(repl_plan.ReplPlanError, match=f"^cannot use the MCP server 'shop': .*{said}.*$"):
            await connect(config(shop=server))


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
async def test_a_server_in_node_gives_its_own_error():
    for code, said in [
        ("throw new Error('set SHOP_TOKEN')", "Error: set SHOP_TOKEN"),
        ("require('no-such-module')", "Error: Cannot find module 'no-such-module'"),
        ("console.error('Fatal:', Object.assign(Error('no key'), {code: 1}))", "Fatal: Error: no key"),
    ]:
        with pytest.raises(repl_plan.ReplPlanError, match=f"'shop': {said}$"):
            await connect(config(shop={"command": "node", "args": ["-e", code]}))


def test_a_file_as_editors_write_it(monkeypatch):
    monkeypatch.setenv("SIZE", "large")
    monkeypatch.setenv("API_KEY", "made-up")
    Path("project/.vscode").mkdir(parents=True)
    Path("project/.env").write_text('# Local.\nexport A="one two"\nB=file\n')
    Path("project/.vscode/mcp.json").write_text("""{
      // The shop, at https://shop.example.
      "inputs": [{"id": "api-key", "password": true}, {"id": "region", "default": "eu"}],
      "servers": {"shop": {
        "type": "stdio", "command": "run", "envFile": "${workspaceFolder}${/}.env", /* The file's own wins. */
        "args": ["${env:SIZE}", "${SIZE:-small}", "${NEVER_SET:-http://x}", "${input:api-key}", "${input:region}",],
        "env": {"B": "${workspaceFolderBasename}", "C": null},
      }},
    }""")
    shop = read_config("project/.vscode/mcp.json")["shop"]
    assert shop["args"] == ["large", "large", "http://x", "made-up", "eu"]
    assert shop["env"] == {"A": "one two", "B": "project"}


async def test_cancelling_stops_a_server_that_never_answers():
    silent = "import os, time; os.mkdir(f'pid-{os.getpid()}'); time.sleep(600)"
    connecting = asyncio.create_task(connect(config(shop={"command": sys.executable, "args": ["-c", silent]})))
    await asyncio.to_thread(wait_until, lambda: any(Path().glob("pid-*")))
    connecting.cancel()
    with pytest.raises(asyncio.CancelledError):
        await connecting
    assert is_gone(int(next(Path().glob("pid-*")).name.removeprefix("pid-")))
