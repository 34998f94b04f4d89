"""Write a policy, score it, show the model its worst games, and keep the best."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal

from repl_plan.methods.definitions import definitions, standalone
from repl_plan.methods.guest.policies import MOST_ACTIONS
from repl_plan.methods.refine.worlds import World
from repl_plan.plugins.procedure import CellFailed, ProcedureContext, literal
from repl_plan.pool.recording import Skill
from repl_plan.prompt.tokens import estimate_tokens
from repl_plan.settings import EnvSpec

Strategy = Literal["direct", "pseudocode", "curriculum"]

_TRIAL = """\
from repl_plan.methods.guest.policies import score_policy
policy = {policy}
reader = {reader}
score_policy(policy, reader, {seeds}, observe, play, seconds={seconds}, worst={worst})"""

# Through `exec`, so that the policy's names mean what they meant when it was scored.
_SKILL = """\
from itertools import islice
policy = {{}}
exec("from typing import *", policy)
exec({policy}, policy)
{reader}
for action in list(islice(policy["solve"](*arguments(get_obs()).values()), {most})):
    act(action)
answer()"""


@dataclass(frozen=True)
class Score:
    """How a policy did on a set of instances."""

    score: float = 0.0
    deviation: float = 0.0
    wins: int = 0
    errors: int = 0
    worst: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class ScoredPolicy:
    label: str
    policy: str
    training: Score

    @property
    def rank(self) -> tuple[float, int]:
        return self.training.score, -self.training.errors


@dataclass(frozen=True, kw_only=True)
class Refine:
    """The procedure of `refine`."""

    name: ClassVar[str] = "refine"

    env: EnvSpec
    strategy: Strategy
    start: str | None
    """The user's own policy."""
    train: int
    held_out: int
    worst: int
    rounds: int
    patience: int
    seconds: float
    output: str | None = None

    @cached_property
    def world(self) -> World:
        return World(self.env)

    @cached_property
    def seeds(self) -> list[int]:
        return self.world.training_seeds(self.train, range(self.held_out))

    def tools(self) -> Sequence[Callable[..., Any]]:
        return [self.world.observe, self.world.play]

    async def carry_out(self, context: ProcedureContext) -> dict[str, Any]:
        versions = [await self._train(context, *draft) async for draft in self._first_drafts(context)]
        best = max(versions, key=lambda version: version.rank)
        setbacks: list[ScoredPolicy] = []
        for number in range(1, self.rounds + 1):
            if len(setbacks) == self.patience:
                break
            rewrite = await self._train(context, f"round {number}", await self._improved(context, best, setbacks))
            versions.append(rewrite)
            if rewrite.rank > best.rank:
                best, setbacks = rewrite, []
            else:
                setbacks.append(rewrite)
        return await self._conclude(context, versions, best)

    async def _first_drafts(self, context: ProcedureContext) -> AsyncIterator[tuple[str, str]]:
        if self.start:
            yield "start", self.start
            return
        text = self.world.text
        later = text.stages if self.strategy == "curriculum" else []
        rules = text.rules if later else self._all_rules
        routine = text.routine if self.strategy == "pseudocode" else ""
        outline = await context.ask("pseudocode", rules=rules, sample=self.world.shown(self.seeds[0]), routine=routine)
        policy = definitions(await context.ask("policy", rules=rules, pseudocode=outline.text), "solve")
        yield "stage 0" if later else self.strategy, policy
        for number, rule in enumerate(later, start=1):
            extended = definitions(await context.ask("extend", rules=rules, policy=policy, rule=rule), "solve")
            rules, policy = f"{rules}\n{rule}", extended or policy
            yield f"stage {number}", policy

    async def _improved(self, context: ProcedureContext, best: ScoredPolicy, setbacks: list[ScoredPolicy]) -> str:
        games = [game | {"state": self.world.shown(game["seed"])} for game in best.training.worst]
        reply = await context.ask("improve", rules=self._all_rules, best=best, games=games, setbacks=setbacks)
        return definitions(reply, "solve")

    async def _train(self, context: ProcedureContext, label: str, policy: str) -> ScoredPolicy:
        score = await self._score(context, policy, self.seeds, self.worst)
        context.say(f"{label}: {score.score:.2f} on the training instances, with errors on {score.errors}")
        return ScoredPolicy(label, policy, score)

    async def _score(self, context: ProcedureContext, policy: str, seeds: Sequence[int], worst: int) -> Score:
        reader = literal(self.world.text.reader.rstrip())
        cell = _TRIAL.format(policy=literal(policy), reader=reader, seeds=seeds, seconds=self.seconds, worst=worst)
        try:
            return Score(**await context.run(cell))
        except CellFailed as failure:
            return Score(errors=len(seeds), worst=[{"seed": seeds[0], "score": 0, "trace": "", "error": str(failure)}])

    async def _conclude(
        self, context: ProcedureContext, versions: list[ScoredPolicy], best: ScoredPolicy
    ) -> dict[str, Any]:
        """Only now are the held-out instances played, so that they cannot steer anything."""
        held_out = [await self._score(context, each.policy, range(self.held_out), 0) for each in versions]
        final = held_out[versions.index(best)]
        if final.score > 0 and self.output:
            context.write(self.output, standalone(best.policy))
        code = _SKILL.format(policy=literal(best.policy), reader=self.world.text.reader, most=MOST_ACTIONS)
        skill = Skill(name="main", caller=self.env.name, description=f"A policy for {self.env.name}.", code=code)
        return {
            "success": final.score > 0,
            "policy": best.policy,
            "best": best.label,
            "curve": [
                {
                    "label": version.label,
                    "score": score.score,
                    "margin": round(1.96 * score.deviation / max(self.held_out - 1, 1) ** 0.5, 4),
                    "wins": score.wins,
                    "errors": score.errors,
                }
                for version, score in zip(versions, held_out, strict=True)
            ],
            "held_out": self.held_out,
            "tokens_per_episode": estimate_tokens(self._all_rules + self.world.shown(self.seeds[0])),
            "pooled": final.score > 0 and context.keep(skill),
        }

    @property
    def _all_rules(self) -> str:
        return "\n".join([self.world.text.rules, *self.world.text.stages])
