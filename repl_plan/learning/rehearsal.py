"""Playing a candidate's code on past episodes, in a kernel of its own, with no model and no record."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from typing import Any

from repl_plan import events
from repl_plan.errors import ReplPlanError
from repl_plan.kernel.client import Kernel
from repl_plan.kernel.process import Launch
from repl_plan.kernel.protocol import MAIN
from repl_plan.learning.skillbook import SkillBook
from repl_plan.learning.variation import is_same
from repl_plan.learning.won_calls import WonCall
from repl_plan.plugins.environments import make_env
from repl_plan.pool.recording import Recording
from repl_plan.runtime.checkpoints import Checkpoints
from repl_plan.runtime.episode import Episode
from repl_plan.runtime.repls import OpenCall, Repls
from repl_plan.runtime.sources import Draft, Source
from repl_plan.runtime.stops import EpisodeOver, GiveUp, LimitReached
from repl_plan.runtime.toolbox import Toolbox
from repl_plan.runtime.tree import Task, Tree
from repl_plan.settings import EnvSpec, Settings

Cells = Callable[[OpenCall], Sequence[str]]
"""The code for a call, cell by cell."""


class Rehearsal:
    """Its kernel and its environment start when they are first needed. `cleanup` closes them."""

    def __init__(self, launch: Launch, settings: Settings, env: EnvSpec | None, cleanup: AsyncExitStack) -> None:
        """With no `env`, nothing is played again."""
        self._kernel = Kernel(launch)
        cleanup.push_async_callback(self._kernel.kill)
        self._settings = settings
        self._env = env
        self._cleanup = cleanup
        self._episode: Episode | None = None

    async def reproduces(self, code: str, won: WonCall) -> bool:
        """Whether, on the recorded observations, the code takes the same actions and gives the same answer."""
        path, unused = f"{MAIN}/{won.call.name}", list(won.below)

        def cells(call: OpenCall) -> list[str]:
            if call.is_main:
                return [f"{won.call.name}({won.call.arguments})\nanswer()"]
            if call.repl == path:
                return [code]
            child = _take_same(call, unused)
            actions = "".join(f"act({each.action!r})\n" for each in child.actions) if child else ""
            return [f"{actions}answer({child.call.answer!r})"] if child and not child.call.error else []

        env = _RecordedEnv(won)
        episode = Episode(env, owned=True)
        try:
            await episode.reset(won.episode.seed)
            endings = await self._play(episode, won.episode, cells)
        finally:
            await episode.close()
        if (ending := endings.get(path)) is None or ending.error or env.has_strayed or env.actions:
            return False
        return won.ends_episode or is_same(ending.answer, won.call.answer)

    async def wins(self, name: str, code: str, recording: Recording, book: SkillBook) -> bool | None:
        """Whether the episode is won with this code for that name. None if the environment cannot set it again."""
        if not (episode := await self._set_again(recording)):
            return None
        unused = [WonCall(recording, place) for place in range(len(recording.calls))]

        def cells(call: OpenCall) -> list[str]:
            if call.name == name:
                return [code]
            if not call.is_main and (skill := book.find(call.name, "")):
                return [skill.code]
            alike = (each for each in unused if each.call.name == call.name)  # Its arguments may be others now.
            same = _take_same(call, unused) or next(alike, None)
            return [cell.code for cell in same.call.cells if cell.origin != "continued"] if same else []

        await self._play(episode, recording, cells)
        return episode.success

    async def _set_again(self, recording: Recording) -> Episode | None:
        if self._env is None:
            return None
        try:
            if self._episode is None:
                self._episode = Episode(make_env(self._env), owned=True)
                self._cleanup.push_async_callback(self._episode.close)
            await self._episode.reset(recording.seed)
        except ReplPlanError:
            return None
        self._episode.allow(self._settings.max_actions, after=0)
        is_same_episode = (self._episode.observation, self._episode.task) == (recording.observation, recording.task)
        return self._episode if is_same_episode else None

    async def _play(self, episode: Episode, recording: Recording, cells: Cells) -> dict[str, events.CallFinished]:
        """Returns how the last call of each REPL ended."""
        endings: dict[str, events.CallFinished] = {}

        def listen(event: events.Event) -> None:
            if isinstance(event, events.Marked):  # It comes before the effect.
                raise ReplPlanError(f"a rehearsal must leave no trace, and this one {event.what}")
            if isinstance(event, events.CallFinished):
                endings[event.repl] = event

        repls = Repls()
        tree = Tree(
            kernel=self._kernel,
            repls=repls,
            episode=episode,
            sources=[_GivenCells(cells)],
            toolbox=Toolbox(()),
            gate=None,
            checkpoints=Checkpoints(None, self._kernel, repls, listen),
            emit=listen,
            settings=replace(self._settings, children=True),
            seed=recording.seed,
        )
        if not self._kernel.is_idle:
            await self._kernel.launch()
        await tree.set_up()  # Each REPL begins empty again.
        with suppress(EpisodeOver, LimitReached, ReplPlanError):
            await tree.run_tasks({1: Task(recording.task)})
        return endings


class _GivenCells(Source):
    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self._left: dict[tuple[str, int], deque[str]] = {}

    async def next_cell(self, tree: Tree, call: OpenCall) -> Draft:
        if (key := (call.repl, call.number)) not in self._left:
            self._left[key] = deque(self._cells(call))
        if not self._left[key]:
            raise GiveUp("the record has no more cells")
        return Draft(self._left[key].popleft(), "skill")


class _RecordedEnv:
    """Gives a call's recorded observations for as long as its recorded actions are taken."""

    def __init__(self, won: WonCall) -> None:
        self.actions = deque(won.actions)
        self.has_strayed = False
        self._observation = won.observation

    def reset(self, *, seed: int | None = None) -> tuple[str, dict[str, Any]]:
        return self._observation, {}

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        if not self.actions or action != self.actions[0].action:
            self.has_strayed = True
            return "", 0.0, True, False, {}
        taken = self.actions.popleft()
        return taken.observation, taken.reward, taken.terminated, taken.truncated, {}

    def close(self) -> None:
        """There is nothing to release."""


def _take_same(call: OpenCall, unused: list[WonCall]) -> WonCall | None:
    """The first recorded call with that name and those arguments."""
    same = next((each for each in unused if (each.call.name, each.call.arguments) == (call.name, call.arguments)), None)
    if same:
        unused.remove(same)
    return same
