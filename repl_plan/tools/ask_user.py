"""`ask_user`. It is a tool, so its answers are journalled and replay."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from repl_plan._util.concurrency import call_off_loop
from repl_plan._util.text import well_formed
from repl_plan.errors import ReplPlanError
from repl_plan.kernel.protocol import ASK_USER
from repl_plan.runtime.toolbox import Constructor


class AskUser:
    name = ASK_USER
    signature = "(question: str) -> str"
    constructors: Sequence[Constructor] = ()
    description = "Ask the user, and wait for the answer. Use it only for what you cannot find out or safely assume."

    def __init__(self, on_question: Callable[[str], Any] | None, *, is_requested: bool = False) -> None:
        """With None, nobody is there any more. Unless the user requested the tool, the brief prompt leaves it out."""
        self.on_question = on_question
        self.is_requested = is_requested
        self._turn = asyncio.Lock()

    async def call(self, args: list[Any], kwargs: dict[str, Any]) -> str:
        return await self.ask_user(*args, **kwargs)

    async def ask_user(self, question: object) -> str:
        if (reply := await self.ask(str(question))) is None:
            raise ReplPlanError("the user gave no answer; decide, and say what you assumed")
        return reply

    async def ask(self, question: str) -> str | None:
        async with self._turn:  # Items of a `parallel` may all ask.
            reply = await call_off_loop(self.on_question, question) if self.on_question else None
        return None if reply is None else well_formed(str(reply))
