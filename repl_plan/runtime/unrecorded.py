"""Running code beside a call, with no effects and no record."""

from repl_plan.kernel.client import KernelLost
from repl_plan.kernel.protocol import Effect, Ending, Finished, NeedsFigure, Resume, RunCell, Throw
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.tree import Tree

_COPY_ARGUMENTS = "get_args = lambda *name, live=get_args: __import__('copy').deepcopy(live(*name))\n"
_EFFECTS_REFUSED = 10


async def trial(tree: Tree, call: OpenCall, code: str) -> Ending:
    """In a namespace of its own, on a copy of the call's arguments."""
    ending, _ = await _run(tree, f"{call.repl}?{call.number}", call, _COPY_ARGUMENTS + code)
    return ending


async def names(tree: Tree, call: OpenCall) -> list[str]:
    """What is defined in the call's REPL."""
    _, output = await _run(tree, call.repl, call, "print(*(name for name in dir() if name[0] != '_'))")
    return output.split()


async def run_in(tree: Tree, repl: str, call: OpenCall, code: str) -> str:
    """Run a person's code in any REPL while `call` is paused, and return what it shows."""
    ending, output = await _run(tree, repl, call, code)
    return output + ((ending.error or "") if isinstance(ending, Finished) else "Only the paused REPL can answer.")


async def _run(tree: Tree, repl: str, call: OpenCall, code: str) -> tuple[Ending, str]:
    fiber = f"{call.repl}?unrecorded"
    command: RunCell | Resume | Throw = RunCell(fiber, repl, call.ticket, code, 0)
    try:
        for _ in range(_EFFECTS_REFUSED):
            step = await tree.kernel.step(command, tree.settings.cell_timeout)
            if not isinstance(step.stop, Effect):
                assert isinstance(step.stop, Ending)
                return step.stop, step.output
            refusal = Throw(fiber, "RuntimeError", "children, actions, tools and writing files are not available here")
            command = Resume(fiber) if isinstance(step.stop, NeedsFigure) else refusal
    except KernelLost as reason:  # The next cell finds that out too, and the tree recovers there.
        return Finished(str(reason)), ""
    return Finished("the code keeps asking for children, actions or tools"), ""
