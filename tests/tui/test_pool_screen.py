import pytest

from repl_plan import events
from repl_plan._util import folders
from repl_plan.pool.recording import Recording
from repl_plan.pool.starter import starter_domains, starter_recordings
from repl_plan.replay.demonstration import events_of
from repl_plan_tui.demonstration import in_order
from tests.support import play
from tests.tui.driving import live, recorded, using


async def test_search_accept_pin_unpin_and_remove():
    options = {"children": {"zebra": ["answer(get_args() + 1)"]}, "domain": "zoo", "pool": folders.default_pool()}
    await recorded("answer(zebra(1))", task="Count the okapis.", **options)
    async with using(size=(120, 40)) as user:
        await user.press("2", "slash", *"zoo", "enter")
        await user.until(lambda: user.app.screen.rows.items and user.app.screen.rows.current.domain == "zoo")
        await user.sees("Count the okapis.", "answer(zebra(1))")
        await user.press("a")
        await user.until(lambda: user.app.screen.rows.current.status == "verified")
        await user.submits("p", name="zebra")
        await user.sees("★ pinned")

        user.app.start(live("answer(zebra(5))", task="Again.", learn=False, **options))
        await user.sees("★ zebra", "✓ 6")
        await user.press("escape", "home", "u")
        await user.sees("★ unpinned")
        await user.press("down", "x")
        await user.sees("Remove from the pool?")
        await user.press("y")
        await user.sees("Removed", without=["okapis"])


async def test_the_starter_pool_refuses_to_change():
    async with using(size=(120, 40)) as user:
        await user.press("2")
        await user.until(lambda: user.app.screen.rows.items)
        await user.press("end", "a")
        await user.sees("ships with repl-plan")
        assert user.app.screen.rows.current.kind == "demonstration"


def outline(history):
    kinds = events.CallStarted | events.CellStarted | events.CellFinished | events.CallFinished
    return [(type(event), event.repl) for event in history if isinstance(event, kinds)]


def test_a_demonstration_plays_in_the_order_of_its_run():
    children = {"outer": "answer(inner())", "inner": "answer(1)", "other": ["y = 1", "answer(inner())"]}
    played = play("outer()", "x = 1", "for _ in 'ab': outer()", "answer(other())", children=children)
    assert outline(in_order(Recording.of(played.record))) == outline(played.events)


@pytest.mark.parametrize("domain", starter_domains())
def test_starter_demonstrations_keep_every_event_and_act_in_order(domain):
    for recording in starter_recordings(domain):
        history = list(in_order(recording))
        numbers = [event.action.number for event in history if isinstance(event, events.Acted)]
        assert numbers == sorted(numbers)
        assert len(history) == len(list(events_of(recording)))
