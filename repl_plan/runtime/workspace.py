"""What a tree tells the keeper of the user's files. `workspace.tracker` is the real one."""

from repl_plan.kernel.protocol import NeedsMark


class Workspace:
    """This one keeps nothing, for a tree whose cells may have no effect."""

    async def before_cell(self, step: int) -> str | None:
        """Of `main`. Returns why it must not run."""
        return None

    async def before_effect(self, effect: NeedsMark) -> str | None:
        """Returns why it must not happen."""
        return None

    async def before_tool(self) -> None:
        pass

    async def after_cell(self) -> None:
        """Of `main`."""

    def changes(self) -> list[dict[str, str]]:
        """The run's, as its result lists them."""
        return []
