"""Where a run's parts are made and joined. Nothing else knows them all."""

import asyncio
import secrets
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

import cloudpickle

from repl_plan import events
from repl_plan.chat import Model
from repl_plan.envs import domain_of, make_env
from repl_plan.errors import UsageError
from repl_plan.job import Job
from repl_plan.journal.writer import JournalWriter
from repl_plan.kernel.client import Kernel
from repl_plan.kernel.process import Launch
from repl_plan.models import load_model
from repl_plan.pool.retrieval import Retrieval
from repl_plan.prompt.builder import Briefing, Prompter
from repl_plan.result import Result
from repl_plan.runtime.asking import Asker
from repl_plan.runtime.episode import Episode
from repl_plan.runtime.ledger import Ledger
from repl_plan.runtime.model_source import ModelSource
from repl_plan.runtime.outcome import conclude
from repl_plan.runtime.tree import Tree
from repl_plan.settings import GENERAL, EnvSpec, Settings
from repl_plan.text import well_formed

_SHORT_INPUTS = 20_000


async def run_job(job: Job) -> Result:
    settings = job.settings
    seed = secrets.randbelow(2**31) if settings.seed is None else settings.seed
    listeners = list(job.listeners)

    def emit(event: events.Event) -> None:
        for listener in listeners:
            listener(event)

    async with AsyncExitStack() as cleanup:
        inputs = _pickled(job.inputs)
        model = load_model(
            job.model,
            base_url=settings.base_url,
            context=settings.context,
            notify=lambda text: emit(events.Notice(text=text)),
        )
        emit(events.Notice(text=f"model: {model.name}"))
        kernel = Kernel(Launch(hash_seed=seed % 2**32, memory_mb=settings.max_memory), inputs)
        cleanup.push_async_callback(kernel.close)
        await kernel.launch()
        cleanup.push_async_callback(model.close)
        cleanup.callback(asyncio.create_task(_warm_up(model)).cancel)
        episode = await _begin_episode(job, seed, cleanup)

        domain = _domain(job)
        ledger = Ledger(settings)
        asker = Asker(model, ledger, settings, emit, stream=job.stream)
        prompter = Prompter(Briefing(environment=episode.instructions if episode else None))
        source = ModelSource(asker, prompter, Retrieval(domain).demonstrations, settings.max_turns)
        tree = Tree(
            kernel=kernel, source=source, emit=emit, settings=settings, seed=seed, episode=episode, gate=job.gate
        )
        await tree.set_up()

        journal = JournalWriter.create(inputs)
        cleanup.callback(journal.close)
        listeners.insert(0, journal)
        task = well_formed((job.task or "").strip()) or (episode.task if episode else "")
        emit(
            events.RunStarted(
                run=journal.run,
                time=datetime.now(UTC).isoformat(timespec="milliseconds"),
                task=task,
                domain=domain,
                model=model.name,
                settings=_without_secrets(settings),
                seed=seed,
                inputs=_if_short(job.inputs),
                env=job.env if isinstance(job.env, EnvSpec) else None,
                observation=episode.observation if episode else None,
            )
        )
        return await conclude(journal.run, tree.call(tree.open_main(task)), tree, ledger)


async def _warm_up(model: Model) -> None:
    with suppress(Exception):  # The first request starts it again, and reports what is wrong.
        await model.start()


async def _begin_episode(job: Job, seed: int, cleanup: AsyncExitStack) -> Episode | None:
    if job.env is None:
        return None
    episode = Episode(make_env(job.env), owned=True) if isinstance(job.env, EnvSpec) else Episode(job.env, owned=False)
    cleanup.push_async_callback(episode.close)
    await episode.reset(seed, job.settings.max_actions)
    return episode


def _domain(job: Job) -> str:
    if job.settings.domain or job.env is None:
        return job.settings.domain or GENERAL
    return domain_of(job.env) if isinstance(job.env, EnvSpec) else type(job.env).__name__.lower()


def _pickled(inputs: Mapping[str, Any]) -> bytes:
    try:
        return bytes(cloudpickle.dumps(dict(inputs)))
    except Exception as error:
        raise UsageError(f"the inputs cannot be sent to the kernel: {error}") from error


def _if_short(inputs: Mapping[str, Any]) -> dict[str, str] | None:
    are_text = all(isinstance(value, str) for value in inputs.values())
    return dict(inputs) if are_text and sum(map(len, inputs.values())) <= _SHORT_INPUTS else None


def _without_secrets(settings: Settings) -> dict[str, Any]:
    url = urlsplit(settings.base_url or "")
    public_url = url._replace(netloc=url.netloc.rpartition("@")[2], query="").geturl()
    return asdict(settings) | {"base_url": public_url or None}
