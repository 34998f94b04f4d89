"""An MCP server for the tests: `server.py` for stdio, or `server.py TRANSPORT PORT`."""

import base64
import io
import os
import sys

from mcp import types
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


@server.tool(structured_output=False)
def everything():
    from PIL import Image

    Image.new("RGB", (3, 2)).save(png := io.BytesIO(), "PNG")
    return [
        types.TextContent(text="Found:"),
        types.ResourceLink(name="a", uri="file:///a.pdf"),
        types.ImageContent(data=base64.b64encode(png.getvalue()).decode(), mime_type="image/png"),
        types.AudioContent(data="AQI=", mime_type="audio/wav"),
        types.EmbeddedResource(resource=types.TextResourceContents(uri="note://1", text="A note.")),
        types.EmbeddedResource(resource=types.BlobResourceContents(uri="file:///b", blob="/w==")),
    ]


@server.tool()
def echo(value: dict[str, list[str]]) -> dict[str, list[str]]:
    return value


if __name__ == "__main__":
    if sys.argv[1:]:
        server.run(sys.argv[1], host="127.0.0.1", port=int(sys.argv[2]))
    else:
        server.run()
