"""Fetching a call's arguments from the kernel, for a model to read."""

from repl_plan.chat import Image
from repl_plan.prompt import sizes
from repl_plan.prompt.situation import ArgumentsView
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.tree import Tree

_MOST_CHARACTERS_PER_TOKEN = 4


async def read_arguments(tree: Tree, call: OpenCall, budget: int) -> tuple[list[ArgumentsView], list[Image | None]]:
    """All of them, and their beginning in case that does not fit; and their images, with None for each left out."""
    if call.is_plain and not (call.is_main and tree.repls.inputs):
        return [], []
    if call.images is None:
        found = await tree.kernel.images(call.ticket, sizes.most_images(budget))
        call.images = [Image(*each) if each else None for each in found]
    if call.is_plain:
        return [], call.images
    limits = budget * _MOST_CHARACTERS_PER_TOKEN, min(budget // 2, sizes.SMALLEST_OUTPUT_LIMIT)
    whole, beginning = [await tree.kernel.show(call.ticket, limit) for limit in limits]
    views = (each for each in (whole if whole and whole.is_whole else None, beginning) if each)
    return [ArgumentsView(each.text, each.is_whole) for each in views] or [
        ArgumentsView(call.arguments, False)
    ], call.images
