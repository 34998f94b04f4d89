"""A LangChain tool as one of ours."""

import sys
from functools import partial
from typing import Any

from repl_plan._util.concurrency import call_off_loop
from repl_plan.tools.schemas import SchemaTool


def is_langchain_tool(candidate: object) -> bool:
    tools = sys.modules.get("langchain_core.tools.base")  # Whoever made one has imported this.
    return tools is not None and isinstance(candidate, tools.BaseTool)


def from_langchain(tool: Any) -> SchemaTool:
    from langchain_core.utils.function_calling import convert_to_openai_function

    schema = convert_to_openai_function(tool).get("parameters", {})
    # LangChain would run a sync tool in the loop's executor, which has few threads and which Ctrl-C waits for.
    invoke = tool.ainvoke if _is_async(tool) else partial(call_off_loop, tool.invoke)
    return SchemaTool(tool.name, tool.description, schema, invoke)


def _is_async(tool: Any) -> bool:
    from langchain_core.tools import BaseTool

    return bool(getattr(tool, "coroutine", type(tool)._arun is not BaseTool._arun))
