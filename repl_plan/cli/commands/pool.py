"""`repl-plan pool`."""

from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from repl_plan._util.text import counted, one_line, printable
from repl_plan.cli import options
from repl_plan.cli.commands.answers import answers, correct, describe_function
from repl_plan.cli.display.terminal import put, put_json, say
from repl_plan.errors import UsageError
from repl_plan.outputs.exports import write_export

if TYPE_CHECKING:
    from repl_plan.pool.catalogue import Catalogue
    from repl_plan.pool.recording import Recording, Skill
    from repl_plan.pool.store import Listing

_where = options.all_of(
    click.option("--domain", metavar="NAME", help="Only this domain."),
    options.pool_option,
)


def open_catalogue(
    pool: str | None = None, domain: str | None = None, *, write: bool = False
) -> AbstractContextManager["Catalogue"]:
    from repl_plan.pool import catalogue  # Not for `--help`.

    return catalogue.open_catalogue(pool, domain, write=write)


def find_demonstration(reference: str, pool: str | None) -> "Recording":
    """For a reference that names no run."""
    with open_catalogue(pool) as catalogue:
        if not any(listing.id.startswith(reference.partition("#")[0]) for listing in catalogue.listings()):
            raise UsageError(f"no run or demonstration {reference!r}; see `repl-plan runs` and `repl-plan pool list`")
        return catalogue.recording(reference)


@click.group()
def pool() -> None:
    """Manage demonstrations, skills, and the answers of functions.

    \b
    Example:
      repl-plan pool list --domain alfworld
    """


pool.add_command(answers)
pool.add_command(correct)


@pool.command("list", epilog="Example: repl-plan pool list --domain general")
@_where
@options.json_option
def list_entries(as_json: bool, **where: Any) -> None:
    """List your own demonstrations and skills, then those that ship with repl-plan."""
    from repl_plan.pool.skills import is_starter, origin_of

    with open_catalogue(**where) as catalogue:
        own, shipped, skills = catalogue.own_listings(), catalogue.shipped_listings(), catalogue.skills()
    if as_json:
        described = [
            {"domain": domain, "name": skill.name, "state": skill.state, "origin": origin_of(skill, domain)}
            for domain, skill in skills
        ]
        put_json({"demonstrations": [asdict(listing) for listing in [*own, *shipped]], "skills": described})
        return
    own_skills = [(domain, skill) for domain, skill in skills if not is_starter(skill, domain)]
    shipped_skills = [(domain, skill) for domain, skill in skills if is_starter(skill, domain)]
    _put_entries("Your own:", own, own_skills)
    _put_entries("Shipped with repl-plan:", shipped, shipped_skills)


def _put_entries(heading: str, listings: list["Listing"], skills: list[tuple[str, "Skill"]]) -> None:
    from repl_plan.pool.skills import origin_of

    rows = [(each.id, each.domain, each.state, one_line(each.task, 70)) for each in listings]
    for domain, skill in skills:
        about = f"{one_line(skill.description, 70)} [{one_line(origin_of(skill, domain), 200)}]"
        rows.append((skill.name, domain, f"{skill.state} skill", about.lstrip()))
    if not rows:
        return
    say(heading)  # Not on stdout, where each line is an entry.
    widths = [max(len(row[column]) for row in rows) for column in range(3)]
    for *labels, text in rows:
        put(printable("  ".join([*map(str.ljust, labels, widths), text])))


@pool.command(epilog="Example: repl-plan pool show find_and_take")
@click.argument("entry")
@_where
def show(entry: str, **where: Any) -> None:
    """Show a demonstration by its id, or a function, a skill and its calls by their name."""
    from repl_plan.learning.functions.corrections import Review
    from repl_plan.pool.recording import Recording
    from repl_plan.pool.skills import origin_of
    from repl_plan.pool.yaml_files import dump_recordings

    with open_catalogue(**where) as catalogue:
        function_domains = catalogue.domains_of_function(entry)
        for domain in function_domains:
            for line in describe_function(Review(catalogue.store, entry, domain)):
                put(printable(f"# {line}"))
        for domain, skill in catalogue.skills(entry):
            put(printable(f"# {skill.state} skill: {one_line(origin_of(skill, domain), 200)}"))
        shown = [Recording(id=entry, domain=domain, skills=[skill]) for domain, skill in catalogue.skills(entry)]
        shown += [
            Recording(id=each.id, domain=domain, verified=each.verified, calls=[each.call])
            for domain, each in catalogue.calls_named(entry)[:3]
        ]
        if shown or not function_domains:
            put(dump_recordings(shown or [catalogue.recording(entry)]).removesuffix("\n"))


@pool.command(
    epilog="Example: repl-plan pool search average rain",
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]},
)
@click.argument("words", nargs=-1, required=True)
@_where
def search(words: tuple[str, ...], **where: Any) -> None:
    """Find the calls whose task, name or code has all these words."""
    with open_catalogue(**where) as catalogue:
        entries = catalogue.search(" ".join(words))
    if not entries:
        say("Nothing found.")
    for entry in entries:
        put(printable(f"{entry.id}  {entry.call.name}: {one_line(entry.call.description)}"))


@pool.command(epilog="Example: repl-plan pool pin parse_total --domain invoices")
@click.argument("name")
@_where
def pin(name: str, **where: Any) -> None:
    """Make a REPL a skill: its code then runs with no model. NAME may also be one call, as ID#N."""
    with open_catalogue(**where, write=True) as catalogue:
        domain, skill = catalogue.pin(name)
    say(f"Pinned {skill.name} in {domain}. Every call of it now runs:\n{skill.code}")


@pool.command(epilog="Example: repl-plan pool unpin parse_total")
@click.argument("name")
@_where
def unpin(name: str, **where: Any) -> None:
    """Turn a skill off, so that the model serves its calls again."""
    with open_catalogue(**where, write=True) as catalogue:
        say(f"Unpinned {name} in {catalogue.unpin(name)}.")


@pool.command(epilog="Example: repl-plan pool accept 3f2a")
@click.argument("entry")
@_where
def accept(entry: str, **where: Any) -> None:
    """Vouch for a run, so that it ranks with the verified ones."""
    with open_catalogue(**where) as catalogue:
        say(f"Accepted {catalogue.accept(entry).id}.")


@pool.command(epilog="Example: repl-plan pool remove 3f2a")
@click.argument("entry")
@_where
def remove(entry: str, **where: Any) -> None:
    """Remove a skill or a function's answers by name, or a demonstration and all that came of it."""
    with open_catalogue(**where) as catalogue:
        say(f"Removed {catalogue.remove(entry)}.")


@pool.command("import", epilog="Example: repl-plan pool import team.yaml")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--domain", metavar="NAME", help="File everything under this domain.")
@options.pool_option
def import_files(paths: tuple[Path, ...], domain: str | None, pool: str | None) -> None:
    """Add pool files, or folders of them: all, or nothing. Their skills run only once you pin them."""
    from repl_plan.pool.yaml_files import read_recordings

    files = [file for path in paths for file in (sorted(path.rglob("*.[yY][aA][mM][lL]")) or [path])]
    recordings = [replace(each, domain=domain or each.domain) for file in files for each in read_recordings(file)]
    with open_catalogue(pool, write=True) as catalogue:
        catalogue.add(recordings)
    skills = sum(len(recording.skills) for recording in recordings)
    demonstrations = sum(bool(recording.calls) for recording in recordings)
    say(f"Imported {counted(demonstrations, 'demonstration')} and {counted(skills, 'skill')}.")


@pool.command(epilog="Example: repl-plan pool export --domain invoices -o team.yaml")
@click.argument("entries", nargs=-1)
@click.option("-o", "--output", type=click.Path(path_type=Path), help="The file to write.  [default: stdout]")
@_where
def export(entries: tuple[str, ...], output: Path | None, **where: Any) -> None:
    """Write these demonstrations as a pool file; with none named, all that you have added."""
    from repl_plan.pool.yaml_files import dump_recordings

    with open_catalogue(**where) as catalogue:
        text = dump_recordings(map(catalogue.recording, entries) if entries else catalogue.export())
    if output:
        write_export(output, text, "pool export")
    else:
        put(text.removesuffix("\n"))
