"""Adapters from functions, LangChain tools and MCP servers to `runtime.toolbox.Tool`."""

from repl_plan.tools.loading import load_tools

__all__ = ["load_tools"]
