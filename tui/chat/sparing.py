"""The files that `/save` does not replace."""

from pathlib import Path

from repl_plan import events
from repl_plan.journal.reader import JournalReader
from repl_plan.outputs.sparing import spare_inputs, spare_written

from .feed import Chat


def spare_files_of(chat: Chat, output: Path) -> None:
    """Refuse an output that the conversation has read or written, in any of its tasks."""
    if not (output.exists() and chat.folder):
        return
    reader = JournalReader(chat.folder)
    results = [event.result for event in reader.read() if isinstance(event, events.RunFinished)]
    header, settings = reader.end.header, chat.ready_session().job.settings
    spare_inputs(output, [*header.input_files, *header.input_paths, *settings.tools, settings.mcp])
    for result in results:
        spare_written(output, result, header.folder)
