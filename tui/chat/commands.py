"""The slash commands."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from repl_plan._util.text import columns, counted, dollars
from repl_plan.cli.display.diffs import coloured
from repl_plan.errors import UsageError
from repl_plan.kernel.protocol import MAIN
from repl_plan.runtime.usage import Usage
from repl_plan.workspace.diff import diff_of
from repl_plan.workspace.log import listed_changes
from repl_plan.workspace.undo import ChangedSince, undo_run
from repl_plan.workspace.wording import some_of

from ..look import MUTED, model_name, plain
from .blocks import CellBlock, DiffBlock, Note, served_text

if TYPE_CHECKING:
    from .screen import ChatScreen

_TYPED = re.compile(r"/([a-z]+)(?:\s+(.*))?", re.S)

KEYS = {
    "enter": "send; during a task, add to it",
    "ctrl+j": "a new line; so do shift+enter, and \\ before enter",
    "↑ ↓": "earlier messages",
    "@": "attach a file; tab completes its path",
    "!COMMAND": "run a shell command; the model sees its output",
    "esc": "stop the task; the variables stay",
    "pgup pgdn": "scroll",
    "ctrl+o": "unfold all cells, or fold them",
    "tab": "choose a cell, table or figure; enter opens it",
    "ctrl+t": "inspect: prompts, children, timeline and forks",
    "ctrl+c": "clear the prompt, or stop the task, or else quit",
}


@dataclass(frozen=True)
class Command:
    name: str
    argument: str
    """In brackets if it may be left out."""
    help: str
    run: Callable[["ChatScreen", str], Awaitable[None]]

    @property
    def usage(self) -> str:
        return f"/{self.name} {self.argument}".rstrip()


def find_command(text: str, *, is_answer: bool = False) -> tuple[Command, str] | None:
    """With its argument. None for a message, which may begin with a path such as /etc/hosts. An answer may be /tmp."""
    if not (typed := _TYPED.fullmatch(text.rstrip())):
        return None
    fitting = [command for command in COMMANDS if command.name.startswith(typed[1])]
    if is_answer and not fitting:
        return None
    if len(fitting) > 1:
        raise UsageError(f"/{typed[1]} could be {' or '.join(f'/{command.name}' for command in fitting)}")
    if not fitting:
        raise UsageError(f"/{typed[1]} is not a command; /help lists them. Put a space first to send it as a message")
    [command], argument = fitting, typed[2] or ""
    if (argument and not command.argument) or (not argument and command.argument[:1].isalpha()):
        raise UsageError(f"the form is {command.usage}")
    return command, argument


async def _help(screen: "ChatScreen", _: str) -> None:
    from ..screens.reading import TextDialog, keys_text

    commands = {command.usage: command.help for command in COMMANDS}
    screen.app.push_screen(TextDialog("Help", keys_text({"Keys": KEYS, "Commands": commands}, 21)))


async def _model(screen: "ChatScreen", spec: str) -> None:
    chat, session = screen.chat, screen.chat.ready_session()
    if spec:
        session.use_model(spec)
        chat.transcript.note(f"The next task goes to {model_name(session.model_name)}.")
        chat.introduce_model()
    else:
        forms = "openai:, anthropic:, gemini:, openrouter: or ollama:NAME, or local"
        chat.transcript.note(f"The model is {session.model_name}. To change it, give /model one of {forms}.")


async def _cost(screen: "ChatScreen", _: str) -> None:
    def row(name: str, usage: Usage) -> list[str]:
        figures = usage.calls, usage.prompt_tokens, usage.cached_tokens, usage.completion_tokens
        return [name, *(f"{figure:,}" for figure in figures), dollars(usage.cost)]

    transcript = screen.chat.transcript
    rows = [row(model_name(name), usage) for name, usage in transcript.by_model.items()]
    rows += [row("in all", transcript.usage)] if len(rows) != 1 else []
    text = plain(columns([[counted(len(transcript.tasks), "task"), "calls", "in", "cached", "out", "cost"], *rows]))
    if transcript.usage.estimated:
        text.append("\nSome tokens are estimates, since the model did not report them.", MUTED)
    if served := served_text(transcript.served_by.items()):
        text += Text.assemble("\nFunctions were served by ", served)
    transcript.add(Note(text))


async def _variables(screen: "ChatScreen", _: str) -> None:
    from ..screens.reading import VariablesDialog

    if screen.chat.is_growing:
        raise UsageError("a task is running; pause it in the inspector (ctrl+t, space), and v lists the variables")
    screen.app.push_screen(VariablesDialog(MAIN, await screen.chat.ready_session().variables()))


async def _open(screen: "ChatScreen", _: str) -> None:
    blocks = (each for each in reversed(screen.chat.transcript.blocks) if not isinstance(each, CellBlock | DiffBlock))
    if not (block := next((each for each in blocks if each.can_open), None)):
        raise UsageError("there is no table or figure yet")
    screen.open_block(block)


def _latest_answer(screen: "ChatScreen") -> object:
    if (answer := screen.chat.transcript.answer) is None:
        raise UsageError("there is no answer yet")
    if screen.chat.transcript.is_unsure:
        raise UsageError("the latest answer is unsure; read its query, and say what you meant")
    return answer


async def _save(screen: "ChatScreen", file: str) -> None:
    from repl_plan.outputs.saving import destination, save_answer

    from ..screens.dialogs import Question
    from .sparing import spare_files_of

    if (name := file.removeprefix("@").strip("\"'")).endswith(".py"):
        await _save_recipe(screen, Path(name))
        return
    answer, path = _latest_answer(screen), destination(name)
    await asyncio.to_thread(spare_files_of, screen.chat, path)
    if not path.exists() or await screen.app.push_screen_wait(Question("Replace this file?", plain(str(path)))):
        screen.chat.transcript.note(await asyncio.to_thread(save_answer, answer, path, screen.chat.transcript.ending))


async def _save_recipe(screen: "ChatScreen", path: Path) -> None:
    from repl_plan.session.saving import save

    chat = screen.chat
    if chat.is_growing or not chat.transcript.tasks:
        raise UsageError("a recipe is made from the tasks that have finished; give one, and wait for its answer")
    chat.transcript.note(f"Writing {path}, and trying it.")
    saved = await save(chat.transcript.runs[-1], path, lambda _: chat.ready_session().job, chat.transcript.note)
    tried = f"It was not fully tried, since {saved.not_tried}." if saved.not_tried else "In its trial it did the same."
    chat.transcript.note(f"Wrote {path}. {tried} `repl-plan run {path}` runs it.")


async def _copy(screen: "ChatScreen", _: str) -> None:
    from repl_plan.cli.display.terminal import as_text

    screen.app.copy_to_clipboard(text := as_text(_latest_answer(screen)))
    screen.chat.transcript.note(f"Sent {counted(len(text), 'character')} to the terminal's clipboard.")


async def _answers(screen: "ChatScreen", words: str) -> None:
    screen.chat.ready_session()
    from .reviewing import review_answers

    await review_answers(screen.app, screen.chat, words, screen.repl_plan_app.confirm)


def _latest_run_with_changes(screen: "ChatScreen") -> Path:
    """Of those that are not undone."""
    if screen.chat.is_growing:
        raise UsageError("a task is running; esc stops it")
    if not (run := next(filter(listed_changes, reversed(screen.chat.transcript.runs)), None)):
        raise UsageError("no task has a change to files that still stands")
    return run


async def _diff(screen: "ChatScreen", _: str) -> None:
    from ..screens.reading import TextDialog

    text = await asyncio.to_thread(diff_of, run := _latest_run_with_changes(screen))
    screen.app.push_screen(TextDialog(f"Changes of run {run.name}", [coloured(text)]))


async def _undo(screen: "ChatScreen", _: str) -> None:
    from ..screens.dialogs import Question

    run = _latest_run_with_changes(screen)
    try:
        undone = await asyncio.to_thread(undo_run, run)
    except ChangedSince as error:
        text = f"These have changed since that task: {some_of(error.paths)}. What they hold now would be kept aside."
        if not await screen.app.push_screen_wait(Question("Undo all the same?", plain(text))):
            raise UsageError("nothing was undone") from None
        undone = await asyncio.to_thread(undo_run, run, force=True)
    screen.chat.transcript.note(str(undone))


async def _again(screen: "ChatScreen", _: str) -> None:
    if screen.chat.is_growing or not screen.chat.transcript.tasks:
        raise UsageError("a task is running" if screen.chat.is_growing else "there is no task yet")
    screen.chat.send(screen.chat.transcript.tasks[-1], screen.repl_plan_app.confirm)


async def _new(screen: "ChatScreen", _: str) -> None:
    screen.repl_plan_app.open_chat(screen.chat.successor())


async def _runs(screen: "ChatScreen", _: str) -> None:
    from ..screens.lists import ListScreen

    screen.chat.ready_session()
    screen.app.push_screen(ListScreen())


async def _theme(screen: "ChatScreen", _: str) -> None:
    screen.repl_plan_app.action_switch_theme()


async def _quit(screen: "ChatScreen", _: str) -> None:
    screen.app.exit()


COMMANDS = (
    Command("help", "", "the keys and the commands", _help),
    Command("model", "[SPEC]", "show the model, or change it", _model),
    Command("cost", "", "calls, tokens and dollars so far", _cost),
    Command("variables", "", "the variables that the model has", _variables),
    Command("open", "", "enlarge the latest table or figure", _open),
    Command("save", "FILE", "write the answer (.md .txt .json .csv .xlsx), or a recipe (.py)", _save),
    Command("copy", "", "put the answer on the clipboard", _copy),
    Command("answers", "[NAME] [N]", "correct a function's answers, or score N of them", _answers),
    Command("diff", "", "show how the latest task changed files", _diff),
    Command("undo", "", "take that back; again, the task before it", _undo),
    Command("again", "", "give the last task again", _again),
    Command("new", "", "start a new session", _new),
    Command("runs", "", "earlier runs, and the pool", _runs),
    Command("theme", "", "light or dark", _theme),
    Command("quit", "", "leave; repl-plan chat --continue goes on later", _quit),
)
