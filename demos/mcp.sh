#!/bin/sh
# The tools of an MCP server, which starts and stops with the run.
set -e
demos=$(dirname "$0")

DEMOS=$demos repl-plan solve "Which member has borrowed the most books?" --mcp "$demos/mcp.json" "$@"
