"""Reading a model's walk through the tests."""

import re
from dataclasses import dataclass

_TEST = re.compile(r"\W*(?:\d+\W+)?test(?: case)?[ #]*(\d+)", re.I)
_REVISION = re.compile(r"\W*(?:.{0,30}revised plan\W*:|revised plan)\W*", re.I)
_VERDICT = re.compile(r"verdict\W*(.*)", re.I)


@dataclass(frozen=True)
class Verification:
    """A model's account of what a plan gives for each test."""

    walks: tuple[str, ...] = ()
    """One for each test."""
    revised_plan: str = ""

    @classmethod
    def read(cls, reply: str) -> "Verification":
        walks: list[list[str]] = []
        preamble: list[str] = []
        revision: list[str] = []
        part = preamble
        for line in reply.split("\n"):
            if (heading := _TEST.match(line)) and heading[1] == str(len(walks) + 1):
                walks.append(part := [])
            elif opening := _REVISION.match(line):
                part = revision = []
                line = line[opening.end() :]
            elif heading and part is not revision and any(map(_VERDICT.search, part)):
                part = []  # A summary goes through the tests again.
            part.append(line)
        if not walks and any(map(_VERDICT.search, preamble)):  # One test needs no heading.
            walks = [preamble]
        return cls(tuple("\n".join(walk).strip() for walk in walks), "\n".join(revision).strip())

    @property
    def matches(self) -> int:
        return sum(map(says_right, self.walks))


def says_right(text: str) -> bool:
    """No verdict is no approval."""
    words = set(re.findall(r"\w+", "".join(_VERDICT.findall(text)[-1:]).partition(".")[0].lower()))
    return bool(words & {"right", "correct"}) and not words & {"wrong", "incorrect", "not"}
