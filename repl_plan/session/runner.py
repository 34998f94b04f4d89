"""Where a run's parts are made and joined. Nothing else knows them all."""

import asyncio
import secrets
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from repl_plan import events
from repl_plan._util.folders import POOL_FILE
from repl_plan._util.text import well_formed
from repl_plan.chat import Model
from repl_plan.envs import make_env
from repl_plan.errors import UsageError
from repl_plan.journal.writer import JournalWriter
from repl_plan.kernel import packages
from repl_plan.kernel.client import Kernel
from repl_plan.kernel.process import Launch
from repl_plan.kernel.protocol import MAIN
from repl_plan.kernel.sandbox import Sandbox, plan_sandbox
from repl_plan.learning.learner import Learner
from repl_plan.learning.skill_source import PoolSource
from repl_plan.learning.skillbook import SkillBook
from repl_plan.methods.plans.planner import Planner
from repl_plan.methods.procedure import ProcedureSource
from repl_plan.methods.react import ReactSource
from repl_plan.methods.stored import dump_procedure
from repl_plan.models.specs import load_model
from repl_plan.pool.recording import Skill
from repl_plan.pool.retrieval import Retrieval
from repl_plan.pool.store import Store
from repl_plan.prompt.builder import Prompter
from repl_plan.result import Result, Status
from repl_plan.runtime import unrecorded
from repl_plan.runtime.asking import Asker
from repl_plan.runtime.episode import Episode
from repl_plan.runtime.ledger import Ledger
from repl_plan.runtime.model_source import ModelSource
from repl_plan.runtime.outcome import conclude
from repl_plan.runtime.sources import NoSource, Source
from repl_plan.runtime.toolbox import Toolbox
from repl_plan.runtime.tree import Tree
from repl_plan.session.briefing import brief
from repl_plan.session.confirming import TerminalGate
from repl_plan.session.job import Job
from repl_plan.settings import GENERAL, EnvSpec
from repl_plan.tools import load_tools


async def run_job(job: Job) -> Result:
    async with AsyncExitStack() as cleanup:
        return await _Run(job, cleanup).run()


def open_store(job: Job) -> Store:
    path = job.home / POOL_FILE if job.home else job.settings.pool
    return Store(Path(path) if path else None, create=job.settings.learn)


def open_skills(job: Job, store: Store) -> SkillBook | None:
    if job.settings.paper:
        return None
    env = job.env.name if isinstance(job.env, EnvSpec) else ""
    return SkillBook(store, job.pool_domain, job.settings.withhold, inherits=job.pool_domain == job.domain, env=env)


class _Run:
    def __init__(self, job: Job, cleanup: AsyncExitStack) -> None:
        self._job = job
        self._settings = job.settings
        self._cleanup = cleanup
        self._seed = secrets.randbelow(2**31) if job.settings.seed is None else job.settings.seed
        recorded_folder = Path(job.earlier.header.folder) if job.earlier else None
        self._folder = recorded_folder.absolute() if recorded_folder and recorded_folder.is_dir() else Path.cwd()
        self._ledger = Ledger(job.settings)
        self._listeners = list(job.listeners)

    async def run(self) -> Result:
        job, settings = self._job, self._settings
        inputs = job.pickled_inputs()
        store = self._cleanup.enter_context(open_store(job))
        book = open_skills(job, store)
        model = self._load_model(warm_up=not (book and book.find(MAIN, ""))) if job.needs_model else None
        sandbox = plan_sandbox(settings, self._folder, self._notify)
        own_tools = job.procedure.tools() if job.procedure else ()
        tree = Tree(
            kernel=await self._launch_kernel(inputs, sandbox),  # First: it boots while the rest is made.
            episode=await self._begin_episode(),
            toolbox=Toolbox(await load_tools([*job.tools, *own_tools], settings, self._cleanup)),
            emit=self._emit,
            settings=settings,
            seed=self._seed,
            gate=job.gate or (TerminalGate() if settings.confirm else None),
            review=job.acceptance.review if job.acceptance else None,
        )
        tree.source = self._source(tree, model, store, book, sandbox)
        for adapt in job.adapters:
            adapt(tree)
        await tree.set_up()
        tasks = self._announce(tree, model.name if model else None, inputs)
        return await conclude(self._started.run, tree.run_tasks(tasks), tree, self._ledger, self._judge)

    def _announce(self, tree: Tree, model: str | None, inputs: bytes) -> Sequence[str]:
        """Returns what `main` is to do."""
        job = self._job
        self._started = job.earlier.header if job.earlier else self._header(self._open_journal(inputs), model, tree)
        self._emit(self._started)
        if job.earlier:
            self._emit(events.RunResumed(time=events.now(), model=model, settings=self._settings.without_secrets()))
            return job.earlier.tasks
        return [self._started.task + (job.acceptance.note if job.acceptance else "")]

    def _open_journal(self, inputs: bytes) -> str:
        journal = JournalWriter.create(inputs, self._job.home)
        self._cleanup.callback(journal.close)
        self._listeners.insert(0, journal)
        return journal.run

    def _emit(self, event: events.Event) -> None:
        for listener in self._listeners:
            listener(event)

    def _notify(self, text: str) -> None:
        self._emit(events.Notice(text=text))

    def _load_model(self, *, warm_up: bool) -> Model:
        settings = self._settings
        model = load_model(self._job.model, base_url=settings.base_url, context=settings.context, notify=self._notify)
        self._notify(f"model: {model.name}")
        self._cleanup.push_async_callback(model.close)
        if warm_up:
            self._cleanup.callback(asyncio.create_task(_warm_up(model)).cancel)
        return model

    async def _launch_kernel(self, inputs: bytes, sandbox: Sandbox | None) -> Kernel:
        settings = self._settings
        extra = await packages.install(settings.packages, self._notify) if settings.packages else None
        kernel = Kernel(Launch(self._seed % 2**32, self._folder, settings.max_memory, sandbox, extra), inputs)
        self._cleanup.push_async_callback(kernel.close)
        await kernel.launch()
        return kernel

    async def _begin_episode(self) -> Episode | None:
        env = self._job.env
        if env is None:
            return None
        episode = Episode(make_env(env), owned=True) if isinstance(env, EnvSpec) else Episode(env, owned=False)
        self._cleanup.push_async_callback(episode.close)
        await episode.reset(self._seed, self._settings.max_actions)
        if not (episode.task or (self._job.task or "").strip()):
            raise UsageError("this environment sets no task: give one to `solve`")
        return episode

    def _source(
        self, tree: Tree, model: Model | None, store: Store, book: SkillBook | None, sandbox: Sandbox | None
    ) -> Source:
        job, settings = self._job, self._settings
        if settings.learn and not job.procedure:
            self._listeners.append(Learner(store, book, job.pool_domain, self._emit))
        if model is None:
            return NoSource()
        asker = Asker(model, self._ledger, settings, self._emit, stream=job.stream)
        asker.recall(job.earlier.replies if job.earlier else ())
        if job.procedure:
            return ProcedureSource(job.procedure, tree, asker, partial(self._pool_skill, store))
        retrieval = Retrieval(store, job.domain, settings)
        if settings.method == "react" and tree.episode:
            return ReactSource(asker, retrieval, tree.episode)
        briefing = brief(tree, sandbox, self._folder, book.ready_functions() if book else {})
        from_model: Source = ModelSource(asker, Prompter(briefing), retrieval.demonstrations, settings.max_turns)
        if settings.plan:
            from_model = Planner(from_model, asker)
        from_pool = PoolSource(from_model, retrieval, book, partial(unrecorded.trial, tree), self._emit)
        self._listeners.append(from_pool)
        return from_pool

    def _pool_skill(self, store: Store, skill: Skill) -> bool:
        if not self._settings.learn or store.is_temporary or self._job.domain == GENERAL:
            return False
        with store.transaction():
            for old in store.skills(self._job.domain):
                if (old.name, old.caller) == (skill.name, skill.caller) and old.runs:
                    self._notify(f"this replaces the skill {old.name} from run {old.recording}, whatever that scored")
            store.put_skill(self._job.domain, replace(skill, recording=self._started.run))
        return True

    def _judge(self, status: Status, answer: Any) -> bool | None:
        if self._started.procedure:
            return answer.get("success") if isinstance(answer, dict) else False
        return status == "finished" if self._job.acceptance and self._job.acceptance.check else None

    def _header(self, run: str, model: str | None, tree: Tree) -> events.RunStarted:
        job, episode = self._job, tree.episode
        return events.RunStarted(
            run=run,
            time=events.now(),
            task=well_formed((job.task or "").strip()) or (episode.task if episode else ""),
            domain=job.domain,
            model=model,
            settings=self._settings.without_secrets(),
            seed=self._seed,
            folder=str(self._folder),
            input_names=tuple(job.inputs),
            inputs=job.short_inputs(),
            tools=tuple(tree.toolbox.names),
            env=job.env.anchored() if isinstance(job.env, EnvSpec) else None,
            observation=episode.observation if episode else None,
            max_actions=episode.max_actions if episode else None,
            kind=episode.kind if episode else None,
            judged=episode.judges if episode else True,
            procedure=dump_procedure(job.procedure) if job.procedure else None,
        )


async def _warm_up(model: Model) -> None:
    with suppress(Exception):  # The first request starts it again, and reports what is wrong.
        await model.start()
