"""Events as text for the reader."""

from collections.abc import Iterator

from rich.text import Text

from repl_plan import events
from repl_plan._util.text import clip, counted, dollars
from repl_plan.cli.display.batches import batched_rows
from repl_plan.journal.run_tree import RunTree
from repl_plan.result import Result
from repl_plan.runtime.toolbox import as_code

from .look import MUTED, line, model_name, plain, python, reply, status_colour

_ROLES = {"system": "yellow", "user": "blue", "assistant": "magenta"}


def event_text(tree: RunTree, event: events.Recorded, limit: int) -> Iterator[Text]:
    """No single text in it is longer than `limit`."""

    def brief(text: str) -> str:
        return clip(text.rstrip(), limit)

    match event:
        case events.CallStarted():
            if event.call > 1:
                yield Text()
            returns = plain(f" -> {brief(event.returns)}" if event.returns else "", MUTED)
            yield Text.assemble((f"call {event.call}  ", "bold blue"), plain(brief(event.description), "bold"), returns)
            if event.arguments:
                yield plain(brief(event.arguments), "cyan")
        case events.CellStarted():
            paid = _reply_that_wrote(tree, event)
            yield Text()
            yield Text.assemble((f"cell {event.step}", "bold"), plain(f" · {_source(tree, event, paid)}", MUTED))
            if event.prose:
                yield plain(brief(event.prose), "italic")
            if event.code:
                yield python(brief(event.code))
            elif paid:
                yield reply(brief(paid.text))
        case events.Replied():
            yield Text(f"\n{event.subject}", "bold")
            yield reply(brief(event.text))
        case events.Batched():
            yield plain(brief("\n".join(batched_rows(event, limit))), "cyan")
        case events.Acted():
            reward = f"  reward {event.action.reward:g}" if event.action.reward else ""
            yield Text.assemble((f"act {event.action.number} ", MUTED), line(event.action.action, "cyan"), reward)
        case events.ToolStarted():
            yield Text.assemble(("tool ", MUTED), line(as_code(event), "cyan"))
        case events.ToolFinished():
            yield line(event.error, "red") if event.error else line(f"gave {event.result!r}", MUTED)
        case events.Marked():
            yield line(f"side effect: {event.what}", "yellow")
        case events.Recovered():
            yield plain(brief(event.note), "yellow")
        case events.Interjected():
            yield Text("\ntyped while paused", MUTED)
            yield python(brief(event.code))
            yield plain(brief(event.output), MUTED)
        case events.Remarked():
            yield plain(f"\n> {brief(event.text)}", "bold blue")
        case events.CellFinished():
            if event.output.strip():
                yield plain(brief(event.output), MUTED)
            if event.error:
                yield plain(brief(event.error), "red")
        case events.CallFinished(error=str(reason)):
            yield plain(f"✗ {brief(reason)}", "bold red")
        case events.CallFinished(answer=answer) if tree.doubt_about(event):
            yield plain(f"? {brief(repr(answer))} (unsure)", "bold yellow")
        case events.CallFinished(answer=answer):
            yield plain("✓ done" if answer is None else f"✓ {brief(repr(answer))}", "bold green")


def _reply_that_wrote(tree: RunTree, cell: events.CellStarted) -> events.Replied | None:
    if cell.origin not in ("model", "message"):
        return None
    return next((paid for paid in reversed(tree.replies_for(cell)) if paid.purpose == "cell"), None)


def _source(tree: RunTree, cell: events.CellStarted, paid: events.Replied | None) -> str:
    """The bar below names the usual model."""
    if not paid:
        return cell.origin
    tokens = counted(paid.prompt_tokens + paid.completion_tokens, "token")
    model = model_name(paid.model) if paid.model and paid.model != tree.latest.model else cell.origin
    return " · ".join([model, tokens, *([dollars(paid.cost)] if paid.cost else [])])


def result_text(result: Result) -> Text:
    verdict = {None: "", True: ", with success", False: ", with no success"}[result.success]
    reason = f": {result.error}" if result.error and result.status != "interrupted" else ""
    colour = "red" if result.success is False else status_colour(result.status)
    warnings = (plain(f"\nwarning: {warning}", "yellow") for warning in result.warnings)
    return Text.assemble(plain(f"\nrun {result.status}{verdict}{reason}", colour), *warnings)


def prompt_and_reply(paid: events.Replied) -> Iterator[Text]:
    """Every message that the model was sent, and all that it sent back."""
    for message in paid.prompt:
        yield Text(f" {message.role} ", f"bold reverse {_ROLES[message.role]}")
        yield plain(message.content + "\n")
    heading = (" reply, cut off " if paid.cut_off else " reply ", "bold reverse green")
    yield Text.assemble(heading, line(f" {paid.model or ''}  {dollars(paid.cost)}", MUTED))
    yield plain(paid.text + "\n")
