"""What `main` is shown in a chat, beyond what any task shows."""

from contextlib import suppress

from repl_plan.kernel.client import KernelLost
from repl_plan.kernel.protocol import MAIN
from repl_plan.prompt.situation import Conversation
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.tree import Tree


async def conversation_so_far(tree: Tree, call: OpenCall) -> Conversation:
    now = tree.repls.inputs
    with suppress(KernelLost):  # The next cell finds that out too.
        now = await tree.kernel.variables(MAIN)
    if call.first_variables is None:
        call.first_variables = {name: each for name, each in now.items() if name not in tree.repls.new_inputs}
    return Conversation(tree.repls.chat_turns, call.first_variables, list(now))
