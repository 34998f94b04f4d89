"""A `parallel` over a child itself, as plain calls that the host can answer all at once."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from repl_plan.kernel import protocol
from repl_plan.kernel.guest.declared import Declared, return_type_from
from repl_plan.kernel.guest.digests import names_a_file
from repl_plan.kernel.guest.fibers import LiveCall
from repl_plan.kernel.guest.hooks import Child
from repl_plan.kernel.guest.primitives import Batch, data_of
from repl_plan.kernel.guest.values import preview_arguments


def calls_in(batch: Batch, start: int, stop: int) -> protocol.Calls | protocol.Finished:
    function = batch.function
    if not isinstance(function, Declared | Child):
        return protocol.Finished()
    first, data = (
        call_of(batch, start),
        [_plain_data(call_of(batch, index)) for index in range(len(batch.items))[start:stop]],
    )
    returns = first.returns.text if first.returns else None
    preview = preview_arguments(first.args, first.kwargs)
    return protocol.Calls(function.__name__, function.description, returns, preview, data)


def call_of(batch: Batch, index: int) -> LiveCall:
    function, item = batch.function, batch.items[index]
    if isinstance(function, Declared):
        return LiveCall(kwargs=function.bound(item), returns=function.returns)
    return LiveCall((item,))


def take_answers(batch: Batch, indices: Sequence[int], values: Sequence[Any], returns: str) -> protocol.Misfits:
    kind = batch.function.returns if isinstance(batch.function, Declared) else return_type_from(returns)
    for index, value in zip(indices, values, strict=True):
        with suppress(Exception):  # Its REPL will say what is wrong with it.
            batch.results[index] = kind.convert(value) if kind else value
    return protocol.Misfits([index for index in indices if index not in batch.results])


def _plain_data(call: LiveCall) -> str | None:
    return None if names_a_file([*call.args, *call.kwargs.values()]) else data_of(call)
