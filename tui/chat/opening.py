"""The slow part of a chat's start. It runs in a thread, while the prompt already takes keys."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.text import Text

from repl_plan._util import folders
from repl_plan.inputs.bindings import name_for, read_inputs
from repl_plan.journal.files import JournalError
from repl_plan.journal.reader import JOURNAL, read_header
from repl_plan.models import built_in, weights
from repl_plan.models.specs import DEFAULT_OPENAI_MODEL
from repl_plan.session import new_jobs, stored_jobs
from repl_plan.session.overrides import Overrides
from repl_plan.session.sessions import OpenSession

from ..look import MUTED, plain
from ..widgets import markdown  # noqa: F401 - or the first answer would wait for it.
from .mentions import attached

_RUNS_FOR_HISTORY = 300


@dataclass(frozen=True)
class Opened:
    session: OpenSession
    about_model: Text | None
    history: list[str]
    """The tasks of earlier runs in this folder, the latest last."""


def open_chat(after: Path | None, flags: Overrides) -> Opened:
    session = OpenSession(stored_jobs.conversation_after(after, flags) if after else new_jobs.for_person(flags))
    return Opened(session, about_model(session.model_name), _earlier_tasks())


def _earlier_tasks() -> list[str]:
    """From the journals, so that removing a run removes its task too."""
    headers = []
    with suppress(OSError):
        journals = sorted(folders.home().glob(f"runs/[!.]*/{JOURNAL}"), key=lambda each: each.stat().st_mtime)
        for journal in journals[-_RUNS_FOR_HISTORY:]:
            with suppress(JournalError):
                headers.append(read_header(journal.parent))
    return [each.task for each in headers if each.folder == str(Path.cwd()) and each.observation is None]


def about_model(name: str) -> Text | None:
    """For a local model: what the first message will download, and the alternatives."""
    kind, _, source = name.partition(":")
    download = built_in.DOWNLOAD_BYTES.get(source)
    if kind != "local":
        return None
    text = Text()
    if not (weights.quantised_folder(source).exists() or Path(source).is_dir()):
        size = f" ({weights.size(download)})" if download else ""
        text += plain(f"Your first message downloads {source}{size} from Hugging Face, unless it is cached. ", "yellow")
    if download:
        text.append("The built-in model is small, slow and often wrong. For real work, use one of these:")
        for command, need in (
            (f"openai:{DEFAULT_OPENAI_MODEL}", "with OPENAI_API_KEY set"),
            ("anthropic:NAME", "with ANTHROPIC_API_KEY set"),
            ("ollama:NAME", "with Ollama running"),
        ):
            text += Text.assemble((f"\n  /model {command:<21}", "cyan"), (need, MUTED))
    return text or None


def with_inputs(text: str) -> tuple[str, dict[str, Any]]:
    """The task, with a variable's name and then the path in place of each `@path`, and those variables."""
    mentions = attached(text)
    names: dict[str, str] = {}
    for path in dict.fromkeys(mention.path for mention in mentions):
        name = name_for(path)
        while name in names.values():
            name += "_"
        names[path] = name
    for mention in reversed(mentions):
        text = f"{text[: mention.start]}{names[mention.path]} ({mention.path}){text[mention.end :]}"
    return text, read_inputs(f"{name}={'./-' if path == '-' else path}" for path, name in names.items())
