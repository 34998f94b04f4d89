"""The act-and-observe baseline: each reply is one action, and there is no code to write."""

from collections.abc import Sequence
from functools import partial

from repl_plan._util.text import clip
from repl_plan.chat import Message
from repl_plan.errors import ContextOverflow
from repl_plan.events import Action
from repl_plan.pool.recording import Recording
from repl_plan.pool.retrieval import Retrieval
from repl_plan.prompt.builder import Prompt
from repl_plan.prompt.rendering import render
from repl_plan.prompt.replies import read_action
from repl_plan.prompt.turns import alternating
from repl_plan.runtime.asking import Asker, Question
from repl_plan.runtime.episode import Episode
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft, Source
from repl_plan.runtime.tree import Tree

EPISODES_SHOWN = 2


class ReactSource(Source):
    """Its demonstrations are the actions of the pool's nearest runs, so both methods start from the same ones."""

    def __init__(self, asker: Asker, retrieval: Retrieval, episode: Episode, instructions: str | None) -> None:
        self._asker = asker
        self._retrieval = retrieval
        background = render("background", instructions=instructions, tasks=(), limit=len(instructions or ""))
        rules = render("react_rules", environment=episode.instructions)
        self._rules = Message("system", f"{rules}\n\n{background}".strip())
        self._first_observation = episode.observation
        self._examples: Sequence[Recording] | None = None

    async def next_cell(self, tree: Tree, call: OpenCall) -> Draft:
        if self._examples is None:
            episodes = self._retrieval.episodes(call, EPISODES_SHOWN, self._asker.router.main.provider)
            self._examples = [each for each in episodes if each.actions]
        prompt = partial(self._prompt, call, self._examples)
        reply = await self._asker.ask(Question(call=call, step=call.next_step, subject=call.name, prompt=prompt))
        return Draft(read_action(reply), "model")

    def _prompt(self, call: OpenCall, examples: Sequence[Recording], budget: int) -> Prompt:
        shown = list(examples)
        actions = [action for cell in call.cells for action in cell.actions]
        while True:
            turns = [turn for each in shown for turn in _turns(each.task, each.observation, each.actions, budget)[:-1]]
            own = _turns(call.description, self._first_observation, actions, budget)
            prompt = Prompt(alternating([self._rules, *turns, *own]), tuple(each.id for each in shown))
            if prompt.tokens <= budget:
                return prompt
            if not (droppable := actions if len(actions) > 1 else shown):
                raise ContextOverflow("the task and one observation do not fit the model's context")
            del droppable[0]


def _turns(task: str, observation: str | None, actions: Sequence[Action], limit: int) -> list[Message]:
    turns = [Message("user", render("react_task", task=task, observation=clip(observation or "", limit)))]
    for taken in actions:
        turns += [Message("assistant", taken.action or "(nothing)"), Message("user", clip(taken.observation, limit))]
    return turns
