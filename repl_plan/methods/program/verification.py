"""Reading a model's walk through the tests."""

import re
from dataclasses import dataclass

_TEST = re.compile(r"^\W*test(?: case)? \d+", re.I | re.M)
_REVISION = re.compile(r"^\W*revised plan\W*", re.I | re.M)
_VERDICT = re.compile(r"verdict\W*(\w+)", re.I)


@dataclass(frozen=True)
class Verification:
    walks: tuple[str, ...] = ()
    """One for each test."""
    revised_plan: str = ""

    @classmethod
    def read(cls, reply: str) -> "Verification":
        body, *revisions = _REVISION.split(reply, maxsplit=1)
        starts = [match.start() for match in _TEST.finditer(body)]
        walks = (body[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=False))
        return cls(tuple(walks), "".join(revisions).strip())

    @property
    def matches(self) -> int:
        return sum(map(says_right, self.walks))


def says_right(text: str) -> bool:
    """No verdict is no approval."""
    verdicts = _VERDICT.findall(text)
    return bool(verdicts) and verdicts[-1].lower() in ("right", "correct")
