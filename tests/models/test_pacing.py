"""Rate limits, on a clock that jumps over every wait."""

import asyncio
from collections import Counter

import pytest

from repl_plan.chat import Reply
from repl_plan.errors import ModelError
from repl_plan.models import pacing, retry
from repl_plan.models.retry import RateLimited, with_retries


class JumpingLoop(asyncio.SelectorEventLoop):
    now = 1.0

    def __init__(self):
        super().__init__()
        self._selector.select = self._jump

    def _jump(self, seconds):
        self.now += seconds + 1e-6
        return []

    def time(self):
        return self.now


@pytest.fixture
def run(monkeypatch, notices):
    """Sends requests 64 at a time, and gives the seconds that they took. `serve` gets the time of each."""
    monkeypatch.undo()
    loop, pacer = JumpingLoop(), pacing.Pacer()
    for module in (pacing, retry):
        monkeypatch.setattr(module, "monotonic", loop.time)

    async def send_all(count, serve):
        items = iter(range(count))

        async def attempt():
            await asyncio.sleep(0.02)
            await serve(loop.time() - 1)
            return Reply("ok")

        async def worker():
            for _ in items:
                await with_retries(attempt, pacer, notices.append)

        for outcome in await asyncio.gather(*(worker() for _ in range(64)), return_exceptions=True):
            if outcome:
                raise outcome
        return loop.time() - 1

    yield lambda count, serve: loop.run_until_complete(send_all(count, serve))
    loop.close()


@pytest.mark.parametrize(
    ("allowed", "window", "wait"),
    [
        (10, 1, lambda now: 1),
        (100, 60, lambda now: 60 - now % 60),
        (100, 60, lambda now: None),
    ],
)
def test_all_finish_near_the_servers_rate(run, notices, allowed, window, wait):
    seen = Counter()

    async def serve(now):
        seen[now // window] += 1
        if seen[now // window] > allowed:
            raise RateLimited("429", retry_after=wait(now))

    assert run(400, serve) < 1.2 * 400 / allowed * window
    assert len(notices) <= 10


def test_a_slow_reply_counts_as_being_served(run):
    alone = asyncio.Lock()

    async def serve(now):
        if alone.locked():
            raise RateLimited("429", retry_after=1)
        async with alone:
            await asyncio.sleep(60)

    run(3, serve)


def test_a_provider_that_serves_nothing_is_given_up(run):
    times = []

    async def serve(now):
        times.append(now)
        raise RateLimited("429", retry_after=1)

    with pytest.raises(ModelError, match="gave up after 10 attempts"):
        run(64, serve)
    assert times[-1] < 30
