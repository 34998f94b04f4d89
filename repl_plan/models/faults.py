"""What a service's error means, whichever client reported it."""

import re
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Self

from repl_plan.errors import ContextOverflow, ModelError, Refusal
from repl_plan.models.redaction import safe_line
from repl_plan.models.retry import TransientError

_OVERFLOW_LABELS = {"context_length_exceeded", "exceed_context_size_error"}
_OVERFLOW_WORDING = re.compile(
    r"maximum (context|model) length|context length is only|exceeds? .{0,30}context (length|size|window)"
    r"|(prompt|input) (is )?too long|request too large",
    re.IGNORECASE,
)
_REFUSAL_LABELS = {"content_filter", "content_policy_violation", "invalid_prompt", "data_inspection_failed"}
_REFUSAL_WORDING = re.compile(
    r"content[ _](filter|management polic|polic|exists risk)|usage polic|flagged", re.IGNORECASE
)
# An error inside a stream or a 200 response has no status of its own.
_STATUS_OF_LABEL = {"invalid_api_key": 401, "model_not_found": 404, "invalid_request_error": 400}
_ADVICE = {401: "check the API key", 404: "check the model's name and the base URL"}


@dataclass
class Fault(Exception):
    """An error that the service sent. Its message may hold secrets: show only `explained`."""

    message: str
    status: int | None = None
    labels: frozenset[str] = frozenset()
    """The error's `code` and `type`."""
    param: str | None = None
    retry_after: float | None = None

    @classmethod
    def parse(cls, body: object, status: int | None = None, headers: Mapping[str, str] | None = None) -> Self:
        if isinstance(body, list) and body:
            body = body[0]
        if isinstance(body, Mapping):
            body = body.get("error") or body
        fields = body if isinstance(body, Mapping) else {"message": body}
        labels = frozenset(str(fields[key]) for key in ("code", "type") if fields.get(key))
        return cls(
            message=str(fields.get("message") or fields.get("detail") or body or "no reason given"),
            status=status or _implied_status(labels),
            labels=labels,
            param=str(fields["param"]) if fields.get("param") else None,
            retry_after=_retry_after(headers or {}),
        )

    @property
    def is_overflow(self) -> bool:
        return bool(self.status == 413 or self.labels & _OVERFLOW_LABELS or _OVERFLOW_WORDING.search(self.message))

    def rejected(self, parameters: Iterable[str]) -> str | None:
        """Which of these parameters the service refuses, if that is what went wrong."""
        if self.status not in (400, 422) or self.is_overflow:
            return None
        named = [self.param] if self.param else re.findall(r"\w+", self.message)
        return next((name for name in parameters if name in named), None)

    def explained(self, model: str, secrets: Iterable[str] = ()) -> ModelError | TransientError:
        """The exception to raise in this fault's place."""
        said = safe_line(self.message, secrets)
        if self.is_overflow:
            return ContextOverflow(f"the prompt is too long for {model}: {said}")
        if self.labels & _REFUSAL_LABELS or (self.status in (400, 403) and _REFUSAL_WORDING.search(self.message)):
            return Refusal(f"{model} refused: {said}")
        if "insufficient_quota" in self.labels:
            return ModelError(f"the quota for {model} is used up: {said}")
        if self.status is None:
            return TransientError(f"{model} failed: {said}", retry_after=self.retry_after)
        line = f"{model} answered {self.status}: {said}"
        if self.status in (408, 409, 429) or self.status >= 500:
            return TransientError(line, retry_after=self.retry_after)
        return ModelError(f"{line} ({_ADVICE[self.status]})" if self.status in _ADVICE else line)


def _implied_status(labels: frozenset[str]) -> int | None:
    stated = [int(label) for label in labels if re.fullmatch(r"[45]\d\d", label)]
    implied = [status for label, status in _STATUS_OF_LABEL.items() if label in labels]
    return next(iter(stated + implied), None)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if (seconds := float(headers[name]) / per_second) >= 0:
                return seconds
    with suppress(KeyError, ValueError):
        return max(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(), 0)
    return None
