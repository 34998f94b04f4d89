"""A demonstration as a journal."""

from collections.abc import Iterator

from repl_plan import events
from repl_plan.pool.recording import Recording
from repl_plan.prompt.history import OVERTAKEN, REFUSED, rejection_in
from repl_plan.settings import Settings


def events_of(recording: Recording) -> Iterator[events.Recorded]:
    """A demonstration keeps no tool results and no marks."""
    settings = Settings(paper=recording.paper, children=recording.children)
    yield events.RunStarted(
        run=recording.id,
        time=events.now(),
        task=recording.task,
        domain=recording.domain,
        model=None,
        settings=settings.without_secrets(),
        seed=recording.seed,
        folder=".",
        input_names=tuple(recording.inputs or ()),
        inputs=recording.inputs,
        observation=recording.observation,
        judged=recording.judged,
    )
    calls: dict[str, int] = {}
    steps: dict[str, int] = {}
    for call in recording.calls:
        repl = call.repl
        number = calls[repl] = calls.get(repl, 0) + 1
        yield events.CallStarted(
            repl=repl,
            call=number,
            caller=None,
            description=call.description,
            arguments=call.arguments,
            values=None,
            returns=call.returns,
            observation=call.observation,
        )
        for cell in call.cells:
            step = steps[repl] = steps.get(repl, 0) + 1
            refusal = cell.error if cell.error in (REFUSED, OVERTAKEN) else None
            yield events.CellStarted(
                repl=repl,
                call=number,
                step=step,
                code=cell.code,
                origin=cell.origin,
                refusal=refusal,
                prose=cell.prose,
            )
            yield from (events.Acted(repl=repl, call=number, step=step, action=action) for action in cell.actions)
            yield events.CellFinished(
                repl=repl,
                call=number,
                step=step,
                output=cell.output,
                error=cell.error,
                rejection=rejection_in(cell.error),
            )
        yield events.CallFinished(repl=repl, call=number, answer=call.answer, error=call.error)
