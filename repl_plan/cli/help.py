"""Help that lists flags under the headings of their groups."""

from typing import Any

import click

from repl_plan.settings import GROUPS


class GroupedOption(click.Option):
    def __init__(self, *args: Any, group: str, **options: Any) -> None:
        super().__init__(*args, **options)
        self.group = group


class GroupedCommand(click.Command):
    """A command whose help lists its options under their groups."""

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        options = [each for each in self.get_params(context) if isinstance(each, click.Option)]
        for heading in ("Options", *GROUPS):
            members = (each for each in options if getattr(each, "group", "Options") == heading)
            if rows := [row for each in members if (row := each.get_help_record(context))]:
                with formatter.section(heading):
                    formatter.write_dl(rows)
