"""A model's profile: what it can do, and what help it needs."""

from collections.abc import Callable
from dataclasses import dataclass

from repl_plan.chat import Model, Reply

_LARGE_CONTEXT = 16_000


def _unknown_cost(reply: Reply) -> None:
    return None


@dataclass(frozen=True, kw_only=True)
class Profile:
    """A model may learn more of itself in `start`, and from a refused request, so do not keep its profile."""

    context: int
    is_capable: bool = False
    """It is known to do without a small model's help, whatever its context."""
    leans_to_no: bool = False
    """Shown no examples, it errs by saying no. Its choices have a `probability`."""
    sees_images: bool = False
    batch: int = 1
    """How many calls of a function it answers in one request, unless the user says."""
    asked_alone: frozenset[str] = frozenset()
    """The functions whose calls it takes one at a time, whatever the user says."""
    server: str | None = None
    """The host and port that receive its prompts."""
    cost_of: Callable[[Reply], float | None] = _unknown_cost
    """In dollars, or None if the price is unknown."""

    @property
    def suits_full_prompt(self) -> bool:
        return is_large(self.context)

    def batch_size(self, function: str, stated: int | None) -> int:
        return 1 if function in self.asked_alone else stated or self.batch


def is_large(context: int) -> bool:
    return context >= _LARGE_CONTEXT


def profile_of(model: Model) -> Profile:
    """Our adapters state their own. A user's `Model` has a context, and may have the protocol's optional parts."""
    stated = getattr(model, "profile", None)
    if isinstance(stated, Profile):
        return stated
    return Profile(
        context=model.context,
        sees_images=getattr(model, "sees_images", False),
        cost_of=getattr(model, "cost_of", _unknown_cost),
    )
