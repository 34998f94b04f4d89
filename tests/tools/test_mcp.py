import asyncio
import json
import socket
import subprocess
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import psutil
import pytest

import repl_plan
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
    model = script_file("answer([add(2), parallel(add, [5, 6]), who_am_i()])")
    host = {"SIZE": "large", "OPENAI_API_KEY": "made-up"}
    done = cli("solve", "Go.", "--mcp", servers, "--model", model, env=host)
    assert done.returncode == 0, done.stderr
    three, several, server = json.loads(done.stdout)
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
    assert "web_add(a: int, b: int = 1): Add two numbers." in played.prompts()[0]


@pytest.mark.parametrize("http_server", ["sse"], indirect=True)
async def test_the_older_http_transport(http_server, port):
    async with AsyncExitStack() as cleanup:
        add, *others = await connect_all(config(old={"type": "sse", "url": f"http://127.0.0.1:{port}/sse"}), cleanup)
        assert await add.call([2], {}) == 3
    assert [tool.name for tool in others] == ["who_am_i", "old_fail", "die"]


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


async def test_cancelling_stops_a_server_that_never_answers():
    silent = "import os, time; os.mkdir(f'pid-{os.getpid()}'); time.sleep(600)"
    connecting = asyncio.create_task(connect(config(shop={"command": sys.executable, "args": ["-c", silent]})))
    await asyncio.to_thread(wait_until, lambda: any(Path().glob("pid-*")))
    connecting.cancel()
    with pytest.raises(asyncio.CancelledError):
        await connecting
    assert is_gone(int(next(Path().glob("pid-*")).name.removeprefix("pid-")))
