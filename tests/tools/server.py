"""An MCP server for the tests: `server.py` for stdio, or `server.py TRANSPORT PORT`."""

import os
import sys

from mcp.server import MCPServer

server = MCPServer("test")


@server.tool()
def add(a: int, b: int = 1) -> int:
    """Add two numbers."""
    return a + b


@server.tool(name="who-am-i")
def who_am_i() -> dict[str, int | str | None]:
    return {"pid": os.getpid(), "word": os.environ.get("WORD"), "key": os.environ.get("OPENAI_API_KEY")}


@server.tool()
def fail() -> None:
    raise ValueError("out of stock")


@server.tool()
def die() -> None:
    os._exit(1)


if __name__ == "__main__":
    if sys.argv[1:]:
        server.run(sys.argv[1], host="127.0.0.1", port=int(sys.argv[2]))
    else:
        server.run()
