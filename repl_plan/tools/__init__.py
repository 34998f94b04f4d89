"""Adapters from functions, LangChain tools and MCP servers to `runtime.toolbox.Tool`."""
