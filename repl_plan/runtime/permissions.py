"""The two things that a run asks its user before it does them: a destructive tool, and a program with no sandbox."""

import asyncio
from collections.abc import Awaitable, Callable, Collection

from repl_plan import events
from repl_plan._util.text import clip

Ask = Callable[[str], Awaitable[str | None]]

_PROGRAMS = "any program"
_LONGEST_SHOWN = 2_000


class Permissions:
    """A session's. An "always" holds until it ends."""

    def __init__(self, guarded_tools: Collection[str] = (), *, guards_programs: bool = False) -> None:
        self._guarded = {*guarded_tools, *([_PROGRAMS] if guards_programs else [])}
        self._turn = asyncio.Lock()
        self.ask: Ask | None = None
        """None while nobody is there to ask."""

    async def for_tool(self, name: str, code: str, emit: events.Listener) -> str | None:
        """Returns why it must not be called."""
        async with self._turn:  # The items of a `parallel` all wait for one "always".
            if name not in self._guarded:
                return None
            if self.ask is None:
                return _refused(f"the tool {name} asks first, and nobody is there; --allow-tool {name} allows it", emit)
            reply = await self._reply(f"Call {clip(code, _LONGEST_SHOWN)}? Answer yes, always or no.")
            if reply in ("a", "always"):
                self._guarded.discard(name)
            elif reply not in ("y", "yes", "once"):
                return _refused(f"the user did not allow a call of {name}", emit)
        return None

    async def for_program(self, command: str, emit: events.Listener) -> str | None:
        """Returns why it must not start. Only the first one that is allowed asks."""
        danger = "This system has no sandbox, so a program runs with all your rights"
        async with self._turn:
            if _PROGRAMS not in self._guarded:
                return None
            if self.ask is None:
                return _refused("this system has no sandbox for programs; --sandbox off lets cells start them", emit)
            reply = await self._reply(f"{danger}. Allow programs, starting with `{command}`? Answer yes or no.")
            if reply not in ("y", "yes", "a", "always"):
                return _refused("the user did not allow programs to run", emit)
            self._guarded.discard(_PROGRAMS)
        return None

    async def _reply(self, question: str) -> str:
        assert self.ask
        return (await self.ask(question) or "").strip(" .!").lower()


def _refused(reason: str, emit: events.Listener) -> str:
    emit(events.Notice(text=reason, is_warning=True))
    return reason
