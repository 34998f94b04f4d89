"""`output_type` and `check`: what an answer of `main` must satisfy."""

import json
from collections.abc import Callable
from typing import Any

from repl_plan._util.concurrency import call_off_loop
from repl_plan._util.text import clip, one_line, well_formed
from repl_plan.errors import UsageError

_PROBLEMS_TOLD = 5
_LONGEST_REASON = 2_000


class Acceptance:
    def __init__(self, output_type: Any = None, check: Callable[[Any], Any] | None = None) -> None:
        if check is not None and not callable(check):
            raise UsageError(f"check takes a function, not {type(check).__name__}")
        self.check = check
        self.names = tuple(
            name for name, given in (("check", check), ("output_type", output_type)) if given is not None
        )
        self.note = ""
        """What the model is told beforehand."""
        self._adapter = None
        if output_type is not None:
            from pydantic import PydanticUserError, TypeAdapter

            try:
                self._adapter = TypeAdapter(output_type)
                schema = json.dumps(self._adapter.json_schema(), ensure_ascii=False)
            except PydanticUserError as error:
                raise UsageError(f"output_type: {one_line(error.message, 200)}") from None
            self.note = f"\nThe answer must be plain data that fits this schema: {schema}"

    def convert(self, answer: Any) -> Any:
        return self._adapter.validate_json(json.dumps(answer), by_name=True) if self._adapter else answer

    async def reason_against(self, answer: Any) -> str | None:
        try:
            converted = self.convert(answer)
            reason = _objection(await call_off_loop(self.check, converted)) if self.check else None
        except Exception as error:
            reason = _reason(error)
        return reason and well_formed(clip(reason, _LONGEST_REASON))


def _objection(verdict: object) -> str | None:
    match verdict:
        case None | "" | []:
            return None
        case str():
            return verdict
        case [str(), *_]:
            return "; ".join(map(str, verdict))
        case (passed, reason):  # As a tuple it is true, whatever it says.
            return None if passed else str(reason or "the check returned False")
    return None if verdict else "the check returned False"


def _reason(error: Exception) -> str:
    from pydantic import ValidationError

    if not isinstance(error, ValidationError):
        return f"{type(error).__name__}: {one_line(str(error), 500)}".removesuffix(": ")
    problems = error.errors()[:_PROBLEMS_TOLD]
    return "; ".join(f"{'.'.join(map(str, ('answer', *problem['loc'])))}: {problem['msg']}" for problem in problems)
