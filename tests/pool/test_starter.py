"""Every starter demonstration still does what it shows, with no model and no environment engine."""

import asyncio

import pytest

from repl_plan.pool.starter import starter_domains, starter_recordings
from repl_plan.session.stored_jobs import Overrides, replay_demonstration
from tests.replay.support import arun, differences
from tests.support import SANDBOX_FOR_PROGRAMS

AT_ONCE = 4

RECORDINGS = [each for domain in starter_domains() for each in starter_recordings(domain) if each.calls]
GROUPS = [RECORDINGS[start : start + AT_ONCE] for start in range(0, len(RECORDINGS), AT_ONCE)]


def test_every_domain_has_demonstrations():
    assert {recording.domain for recording in RECORDINGS} >= {
        "general",
        "general.full",
        "alfworld",
        "browser",
        "grasp",
        "minigrid",
        "webshop",
    }


@pytest.mark.parametrize("group", GROUPS, ids=lambda group: "+".join(recording.id for recording in group))
async def test_they_replay_exactly(group):
    jobs = (
        replay_demonstration(recording, Overrides(settings={"sandbox": SANDBOX_FOR_PROGRAMS}, repeat_effects=True))
        for recording in group
    )
    replays = await asyncio.gather(*map(arun, jobs))
    for recording, played in zip(group, replays, strict=True):
        result = played.result
        assert (result.error, differences(played)) == (None, []), recording.id
        assert (result.answer, result.actions) == (recording.calls[0].answer, len(recording.actions))
        assert (result.model_calls, result.success) == (0, True if recording.observation and recording.judged else None)
