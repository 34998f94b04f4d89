"""`repl-plan chat`."""

import gc
from typing import Any

import click

from repl_plan.cli import options
from repl_plan.cli.commands.tui import require_terminal, show_app
from repl_plan.cli.help import GroupedCommand

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""Starting makes about that many, and hardly any garbage."""


@click.command(cls=GroupedCommand)
@click.argument("run", required=False)
@options.repeat_option
@options.run_options
def chat(run: str | None, **flags: Any) -> int:
    """Work with the model in a conversation. With RUN, go on from that run, with its variables.

    \b
    Examples:
      repl-plan chat
      repl-plan chat 3f2a --model openai:gpt-5.4-mini
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from repl_plan.journal.runs import find_run
    from repl_plan_tui.chat.feed import Chat

    first = Chat(find_run(run) if run else None, options.overrides(flags))
    require_terminal()
    app = show_app(first, flags)
    if app.failure:
        raise app.failure
    return int(app.return_code or 0)
