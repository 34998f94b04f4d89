"""How the model is asked about one function: the rules, the examples, and the help that a small model gets."""

from collections.abc import Sequence
from dataclasses import dataclass

from repl_plan.kernel.protocol import ASK_USER
from repl_plan.learning.functions.examples import Examples
from repl_plan.learning.functions.invention import MOST_CHOICES, Inventor
from repl_plan.learning.functions.store import AnswerStore
from repl_plan.pool.answers import Function
from repl_plan.prompt.direct import DirectPrompter
from repl_plan.runtime.asking import Asker
from repl_plan.settings import Settings
from repl_plan.values.choices import choices_in


@dataclass(frozen=True)
class Wording:
    contract: str
    prompter: DirectPrompter
    examples: Examples
    inventions: AnswerStore | None
    """Where the examples that the model invents are kept, if it needs any."""

    @classmethod
    def of(
        cls,
        function: Function,
        data: str,
        store: AnswerStore,
        settings: Settings,
        tools: Sequence[str],
        *,
        is_helped: bool,
    ) -> "Wording":
        """`data` are the arguments of one of its calls."""
        assert function.schema is not None
        prompter = DirectPrompter(
            name=function.name,
            parameters=function.parameters or (),
            description=function.description,
            returns=function.returns,
            schema=function.schema,
            instructions=settings.instructions,
            tasks=() if settings.paper else function.tasks,
            tools=[name for name in tools if name != ASK_USER],
        )
        choices, examples = choices_in(function.schema) or [], Examples(store.corrections(function.contract).values())
        judges_one_text = 1 < len(choices) <= MOST_CHOICES and data.startswith('"')
        return cls(function.contract, prompter, examples, store if is_helped and judges_one_text else None)

    def inventor(self, asker: Asker) -> Inventor | None:
        if self.inventions is None:
            return None
        return Inventor(asker, self.contract, self.prompter, choices_in(self.prompter.schema) or [], self.inventions)

    @property
    def warning(self) -> str | None:
        """For the user, once the model has given an answer."""
        if self.inventions is None or self.examples.has_any:
            return None
        return (
            f"{self.prompter.name} was judged by a small model with no examples of yours, so check its answers: "
            "see `repl-plan pool answers` and `pool correct`"
        )
