"""Failures that we expect. Each message is one line, written for the user."""


class ReplPlanError(Exception):
    """The base of every error that repl-plan raises on purpose."""


class UsageError(ReplPlanError):
    """The request is wrong in itself: a bad setting, a missing file, an unknown name."""


class ModelError(ReplPlanError):
    """The model gave no reply, and asking again will not help."""


class Refusal(ModelError):
    """The provider will not answer this prompt, though it may answer others."""


class EndlessReasoning(ReplPlanError):
    """The model spends even the longest reply on reasoning."""


class OutOfReplies(ModelError):
    """A script has no reply for the request."""


class ContextOverflow(ModelError):
    """The prompt is too long for the model. A shorter one may work."""
