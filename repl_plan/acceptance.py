"""`output_type` and `check`: what an answer of `main` must satisfy."""

import json
from collections.abc import Callable
from typing import Any

from repl_plan.errors import UsageError
from repl_plan.text import one_line
from repl_plan.threads import call_off_loop

_PROBLEMS_TOLD = 5


class Acceptance:
    def __init__(self, output_type: Any = None, check: Callable[[Any], Any] | None = None) -> None:
        self.check = check
        self.note = ""
        """What the model is told beforehand."""
        self._adapter = None
        if output_type is not None:
            from pydantic import PydanticUserError, TypeAdapter

            try:
                self._adapter = TypeAdapter(output_type)
                self.note = (
                    f"\nThe answer must be plain data that fits this schema: {json.dumps(self._adapter.json_schema())}"
                )
            except PydanticUserError as error:
                raise UsageError(f"output_type: {one_line(error.message, 200)}") from None

    def convert(self, answer: Any) -> Any:
        return self._adapter.validate_json(json.dumps(answer)) if self._adapter else answer

    async def review(self, call: object, answer: Any) -> str | None:
        """`check` rejects by returning a reason or a false value other than None, or by raising."""
        try:
            converted = self.convert(answer)
            verdict = await call_off_loop(self.check, converted) if self.check else None
        except Exception as error:
            return _reason(error)
        if isinstance(verdict, str):
            return verdict or None
        return None if verdict is None or verdict else "the check returned False"


def _reason(error: Exception) -> str:
    from pydantic import ValidationError

    if not isinstance(error, ValidationError):
        return f"{type(error).__name__}: {one_line(str(error), 500)}"
    problems = error.errors()[:_PROBLEMS_TOLD]
    return "; ".join(f"{'.'.join(map(str, ('answer', *problem['loc'])))}: {problem['msg']}" for problem in problems)
