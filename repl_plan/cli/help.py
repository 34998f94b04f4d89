"""Help that lists commands and flags under the headings of their groups."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from repl_plan.settings import GROUPS

_MARGINS = 6
"""The columns that click leaves blank in a line of a list."""


class SectionedGroup(click.Group):
    """A group whose help lists its commands under headings, in the order given."""

    def __init__(self, *args: Any, sections: Mapping[str, Sequence[click.Command]], **options: Any) -> None:
        super().__init__(*args, **options)
        self._sections = sections
        for commands in sections.values():
            for command in commands:
                self.add_command(command)

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        name_width = max(map(len, self.commands))
        room = formatter.width - name_width - _MARGINS
        for heading, commands in self._sections.items():
            rows = [(str(each.name).ljust(name_width), each.get_short_help_str(room)) for each in commands]
            with formatter.section(heading):
                formatter.write_dl(rows)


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
