"""Players on a Ray cluster."""

import asyncio
import logging
import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from repl_plan import events
from repl_plan._util.importing import import_extra
from repl_plan._util.text import one_line
from repl_plan.errors import ReplPlanError, UsageError
from repl_plan.evaluate.episodes import WorkerLost
from repl_plan.evaluate.remote import RemoteRun, play_remotely, store_remote_run
from repl_plan.evaluate.results import Outcome
from repl_plan.pool.store import Store
from repl_plan.session.job import Job
from repl_plan.session.resources import open_skills, open_store

_SECONDS_TO_CONNECT = 10


@contextmanager
def ray_players(job: Job, address: str, count: int | None, emit: events.Listener) -> Iterator[list["RayPlayer"]]:
    """One for each of the cluster's CPUs, unless `count` says otherwise."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    ray = import_extra("ray", extra="ray")
    if address not in ("local", "auto"):
        _require_listener(address)
    with open_store(job) as store, tempfile.TemporaryDirectory() as empty:
        try:
            with chdir(empty):  # Ray puts this folder first on its workers' import path, and cells write to ours.
                own_cluster = {"include_dashboard": False} if address == "local" else {}
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **own_cluster)
        except (OSError, ValueError, RuntimeError, ImportError) as error:
            raise UsageError(f"cannot use Ray at {address}: {one_line(str(error), 200)}") from None
        try:
            cpus = max(1, int(ray.cluster_resources().get("CPU", 1)))
            count = count or cpus
            task = ray.remote(max_retries=0, num_cpus=min(1, cpus * 1000 // count / 1000))(_play_or_explain)
            frozen = None if job.settings.learn else ray.put(store.serialised())
            yield [RayPlayer(ray, task, job, store, frozen, emit)] * count
        finally:
            ray.shutdown()


def _require_listener(address: str) -> None:
    """Ray itself would try for many minutes, deaf to Ctrl-C."""
    host, _, port = address.removeprefix("ray://").rpartition(":")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _SECONDS_TO_CONNECT).close()
    except (OSError, ValueError, OverflowError):
        raise UsageError(f"no Ray cluster answers at {address}: --ray takes HOST:PORT, auto or local") from None


class RayPlayer:
    def __init__(self, ray: Any, task: Any, job: Job, store: Store, frozen: Any, emit: events.Listener) -> None:
        self._ray = ray
        self._task = task
        self._job = job
        self._store = store
        self._frozen = frozen
        self._emit = emit

    async def play(self, seed: int) -> Outcome:
        book = open_skills(self._job, self._store)
        pending = self._task.remote(self._job, seed, self._frozen or self._store.serialised(), Path.cwd())
        try:
            remote_run: RemoteRun | ReplPlanError = await pending
        except asyncio.CancelledError:
            self._ray.cancel(pending)
            raise
        except self._ray.exceptions.RayTaskError as error:
            raise ReplPlanError(f"a Ray worker cannot run repl-plan: {one_line(repr(error.cause), 200)}") from None
        except self._ray.exceptions.RayError:
            raise WorkerLost from None
        if isinstance(remote_run, ReplPlanError):
            raise remote_run
        store_remote_run(remote_run, self._job, self._store, book, self._emit)
        return remote_run.outcome

    async def close(self) -> None:
        """Ray owns the processes."""


def _play_or_explain(job: Job, seed: int, pool: bytes, folder: Path) -> RemoteRun | ReplPlanError:
    try:
        return play_remotely(job, seed, pool, folder)
    except ReplPlanError as error:  # Raised, it would come back with a traceback in its message.
        return error
