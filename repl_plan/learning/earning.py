"""Skills in an environment: code from one won episode is admitted when it holds in the others."""

from collections.abc import Callable, Collection, Sequence
from itertools import groupby

from repl_plan._util.text import counted
from repl_plan.learning.previews import is_whole
from repl_plan.learning.rehearsal import Rehearsal
from repl_plan.learning.shapes import shape
from repl_plan.learning.skillbook import SkillBook
from repl_plan.learning.variation import Case, holds_constant
from repl_plan.learning.won_calls import Candidate, WonCall, candidates, won_calls
from repl_plan.pool.recording import ANY_CALLER, Proof, Sample, Skill
from repl_plan.pool.skills import origin_of
from repl_plan.pool.starter import starter_recordings
from repl_plan.pool.store import Store

_EPISODES_READ = 24
_EPISODES_TRIED = 8
_EPISODES_NEEDED = 3
"""For code that takes no action, or that acts otherwise than the record."""
_CANDIDATES_AT_ONCE = 8


class Earning:
    """It runs before an episode, so that the prompt can list what it admits."""

    def __init__(
        self, store: Store, book: SkillBook, domain: str, rehearsal: Rehearsal, notify: Callable[[str], None]
    ) -> None:
        self._store = store
        self._book = book
        self._domain = domain
        self._rehearsal = rehearsal
        self._notify = notify
        self._lost: set[str] = set()
        """The episodes that some candidate lost. They are tried first, since the next may lose them too."""

    async def admit_skills(self, withheld: Collection[str]) -> None:
        starter = [recording for recording in starter_recordings(self._domain) if recording.verified]
        episodes = [
            each for each in (*self._store.won(self._domain, _EPISODES_READ), *starter) if each.id not in withheld
        ]
        # Those that act come first: an episode that is played again for another name needs them.
        for name, every in sorted(won_calls(episodes).items(), key=lambda named: not named[1][0].actions):
            calls = [each for each in every if f"{each.episode.id}#{each.place + 1}" not in withheld]
            if self._book.may_earn(name) and not _acts_on_one_verdict(calls):
                await self._admit(name, calls)

    async def _admit(self, name: str, calls: Sequence[WonCall]) -> None:
        episodes = len({each.episode.id for each in calls})
        if untried := self._untried(name, calls, episodes):
            self._notify(f"trying code for {name} on {counted(episodes, 'won episode')}")
        for candidate in untried:
            proof, source = await self._prove(candidate, calls), candidate.source
            skill = Skill(
                name=name,
                parameters=candidate.parameters,
                description=source.call.description,
                code=candidate.code,
                state="learned",
                caller=ANY_CALLER,
                recording=source.episode.id,
                author=source.episode.author,
                proof=proof,
            )
            with self._store.transaction():
                trial = Sample(shape=candidate.shape, inputs=episodes, result=proof, actions=[])
                self._store.put_sample(self._domain, name, ANY_CALLER, source.episode.id, trial)
                if proof:
                    self._book.admit(skill)
            if proof:
                self._notify(f"earned the skill {name}, {origin_of(skill, self._domain)}")
                return

    def _untried(self, name: str, calls: Sequence[WonCall], episodes: int) -> list[Candidate]:
        """Code that was refused is tried again once there are twice the episodes. Code that was demoted is not."""
        trials = self._store.samples(self._domain, name, ANY_CALLER)
        recent = [trial for trial in trials if episodes < 2 * trial.inputs]
        spent = {trial.shape for trial in trials if trial.result or trial in recent}
        if demoted := self._book.earned(name):
            spent.add(shape(demoted.code))
        # A child that judges has new code in each episode, and trying it all would never end.
        room_for_verdicts = max(_CANDIDATES_AT_ONCE - len(recent), 0)
        fresh = [each for each in candidates(calls) if each.shape not in spent and _could_be_proved(each, calls)]
        acting = [each for each in fresh if each.source.actions]
        return (acting or fresh[:room_for_verdicts])[:_CANDIDATES_AT_ONCE]

    async def _prove(self, candidate: Candidate, calls: Sequence[WonCall]) -> Proof:
        replayed = won = unexplained = 0
        others = sorted(_other_episodes(candidate, calls), key=lambda episode: episode[0].episode.id not in self._lost)
        for episode in others[:_EPISODES_TRIED]:
            is_telling = _is_telling(candidate, episode)
            if await self._reproduces_all(candidate, episode):
                replayed += is_telling
                continue
            is_won = await self._rehearsal.wins(
                candidate.source.call.name, candidate.code, episode[0].episode, self._book
            )
            if is_won is False:
                self._lost.add(episode[0].episode.id)
                return ""
            won += bool(is_won) and is_telling
            unexplained += is_won is None and all(is_whole(each.call.arguments) for each in episode)
        if won:
            return "won" if won + replayed * (not unexplained) >= _EPISODES_NEEDED else ""
        return "replayed" if not unexplained and replayed >= _episodes_needed(candidate) else ""

    async def _reproduces_all(self, candidate: Candidate, calls: Sequence[WonCall]) -> bool:
        for each in calls:
            if not (is_whole(each.call.arguments) and await self._rehearsal.reproduces(candidate.code, each)):
                return False
        return True


def _other_episodes(candidate: Candidate, calls: Sequence[WonCall]) -> list[list[WonCall]]:
    """The name's calls in each. The telling ones come first, and of those the longest, which leave the least room."""
    others = (each for each in calls if each.episode is not candidate.source.episode)
    episodes = [list(group) for _, group in groupby(others, lambda each: each.episode.id)]
    return sorted(episodes, key=lambda each: (not _is_telling(candidate, each), -len(each[0].episode.actions)))


def _is_telling(candidate: Candidate, episode: Sequence[WonCall]) -> bool:
    """An episode that went as the candidate's own cannot tell code from a verdict, unless there is no argument."""
    own = candidate.source
    return any(each.outcome != own.outcome or (each.actions and not each.call.arguments) for each in episode)


def _episodes_needed(candidate: Candidate) -> int:
    return 1 if candidate.source.actions else _EPISODES_NEEDED


def _could_be_proved(candidate: Candidate, calls: Sequence[WonCall]) -> bool:
    telling = sum(_is_telling(candidate, episode) for episode in _other_episodes(candidate, calls))
    return telling >= _episodes_needed(candidate)


def _acts_on_one_verdict(calls: Sequence[WonCall]) -> bool:
    """If each call examined something else and said `True`, code that always says so would replay them all."""
    answered = [each for each in calls if each.actions and not each.ends_episode]
    return holds_constant([Case(each.call.answer, each.call.arguments) for each in answered])
