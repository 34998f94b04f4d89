"""An MCP server for mcp.sh."""

from mcp.server import MCPServer

server = MCPServer("library")
_LOANS = {"Ada": ["Salt Roads", "The Tin Orchard"], "Ben": [], "Chloé": ["A Year of Fog"]}


@server.tool()
def members() -> list[str]:
    """The names of all members."""
    return list(_LOANS)


@server.tool()
def loans(member: str) -> list[str]:
    """The titles that a member has borrowed."""
    return _LOANS[member]


if __name__ == "__main__":
    server.run()
