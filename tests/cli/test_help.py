import re

from repl_plan.cli import cli as root
from tests.support import cli


def test_help_lists_each_command_once_under_a_heading():
    sections = re.findall(r"^(\w[\w ]*):\n((?:  \w+  .*\n)+)", cli("--help").stdout, re.M)
    names = {heading: re.findall(r"^  (\w+)", rows, re.M) for heading, rows in sections}
    assert list(names) == ["Everyday work", "Past runs", "The pool", "Research"]
    assert (names["Everyday work"][0], names["Research"]) == ("solve", ["eval", "refine", "program", "plans"])
    assert sorted(name for group in names.values() for name in group) == sorted(root.commands)
