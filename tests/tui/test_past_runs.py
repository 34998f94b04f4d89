from pathlib import Path

import pytest

from repl_plan import events
from repl_plan._util import folders
from repl_plan.journal.reader import JOURNAL
from repl_plan.journal.writer import JournalWriter
from repl_plan.session.stored_jobs import Overrides
from repl_plan.settings import EnvSpec
from repl_plan_tui.feeds import Feed, JournalFeed
from tests.replay.support import COUNTING
from tests.support import Costly, replies, script_file
from tests.tui.driving import recorded, using

HOSTILE = "[/end] [red]x [/"


async def test_the_screen_the_timeline_and_the_help():
    script = replies(
        ["sizes = parallel(measure, ['a', 'bcd'])\nprint(sizes)", "answer(total(sizes))"],
        measure="answer(len(get_args()))",
        total=["print('adding')", "answer(sum(get_args()))"],
    )
    async with using(await recorded(model=Costly(script), task="Add up the sizes.", concurrency=1)) as user:
        await user.sees_snapshot("finished")
        await user.press("left", "left", "left", "left", "left")
        await user.sees_snapshot("rewound")
        await user.press("left_square_bracket")
        await user.sees("1 REPL", "▶ main", without=["total"])
        await user.press("right")
        await user.sees("○ main", "measure")
        await user.press(*["plus"] * 4, "space")
        await user.sees("run finished", without=["rewound"])
        await user.pilot.click("Timeline", offset=(3, 0))
        await user.sees("1 REPL", "rewound")
        await user.press("d", "question_mark")
        await user.sees_snapshot("help")
        assert not user.app.current_theme.dark


async def test_minigrid_is_drawn_as_it_was_at_each_moment():
    env = EnvSpec("minigrid:MiniGrid-DoorKey-5x5-v0")
    model = Costly(replies(["act('left')\nact('left')\nanswer()"]))
    async with using(await recorded(model=model, task=None, env=env, seed=1)) as user:
        await user.press("left_square_bracket", "right")
        await user.sees_snapshot("minigrid")
        await user.press("e")
        await user.sees("1 REPL", without=["carrying"])


async def test_markup_and_escape_codes_show_as_text():
    feed = await recorded(
        f"print('{HOSTILE} out \\x1b[2J')\nraise ValueError('{HOSTILE} error')",
        f"answer('{HOSTILE} answer')",
        task=f"{HOSTILE} task \x1b[31m",
    )
    async with using(feed, size=(120, 40)) as user:
        task = f"{HOSTILE} task \\x1b[31m"
        await user.sees(task, f"{HOSTILE} out \\x1b[2J", f"ValueError: {HOSTILE} error", f"✓ '{HOSTILE} answer'")
        await user.press("p", "end")
        await user.sees("Prompt of main:2", task)
        await user.press("escape", "f")
        await user.sees("Fork at main:2", f"{HOSTILE} answer")
        await user.press("escape", "escape")
        await user.sees("1 Runs", task)
        assert "\x1b" not in user.screen


async def test_the_prompt_is_exact_and_leads_to_its_demonstrations():
    feed = await recorded("answer(1)", task="What is the average of the numbers?")
    [paid] = feed.tree.replies["main", 1]
    async with using(feed) as user:
        await user.press("p")
        await user.sees(f"drew on {paid.demonstrations[0]}")
        shown = [text.plain for text in user.app.screen.query_one("Page").texts]
        assert shown[1::2] == [f"{text}\n" for text in [*(message.content for message in paid.prompt), paid.text]]
        await user.press("tab", "enter")
        await user.sees(" demonstration ", paid.demonstrations[0].partition("#")[0])


async def test_forks_with_code_a_hint_and_another_model():
    async with using(await recorded(model=script_file(["x = 1", "answer(x)"]))) as user:
        await user.submits("f", code="answer(x + 1)", hint="Both.")
        await user.sees("not both")
        await user.press("escape")
        await user.submits("f", code="answer(x + 1)")
        assert (await user.result()).answer == 2

        await user.press("escape", "tab", "up")
        await user.submits("f", hint="Try nine.", model=script_file(["answer(9)"]))
        assert (await user.result(2)).answer == 9
        [paid] = user.app.runs[1].tree.replies["main", 1]
        assert "Try nine." in paid.prompt[-1].content


async def test_a_follow_up_repeats_no_side_effect():
    feed = await recorded("x = 5\nwith open('log', 'a') as log: log.write('.')\nanswer(x)")
    async with using(feed, Overrides(settings={"domain": "for-new-tasks"})) as user:
        await user.submits("t", task="Double it.", model=script_file(["answer(x * 2)"]))
        assert ((await user.result()).answer, Path("log").read_text()) == (10, ".")
        await user.sees("side effect: wrote log", "Double it.")


async def test_a_follow_up_asks_before_it_acts_again_in_a_live_environment():
    Path("live.py").write_text(COUNTING.replace('"max_actions": 3', '"live": True'))
    feed = await recorded("answer(act(1))", env=EnvSpec("live.py:Counting"))
    async with using(feed) as user:
        for key in "ny":
            await user.submits("t", task="Once more.", model=script_file(["answer(act(2))"]))
            await user.sees("Repeat side effects?", "cell main:1")
            await user.press(key)
        assert (await user.result()).answer == "heard 2"
        assert len(user.app.runs) == 1


@pytest.fixture
async def history():
    feed = await recorded("x = child()", "answer('the end')", children={"child": ["answer(1)"]})
    return feed.tree.history


async def test_following_a_journal_to_its_damaged_end(history):
    writer = JournalWriter.create({1: b""})
    for event in history[:4]:
        writer(event)
    async with using(JournalFeed(writer.folder)) as user:
        await user.sees("following", "x = child()", without=["the end"])
        for event in history[4:-1]:
            writer(event)
        await user.sees("following", "✓ 'the end'", "✓ child")
        writer.close()
        await user.sees("killed")
        with (writer.folder / JOURNAL).open("a") as file:
            file.write("nonsense\n")
        await user.sees("unreadable", f"line {len(history)}")


async def test_a_newer_journal_is_refused_in_the_list():
    (folder := folders.home() / "runs" / "abc").mkdir(parents=True)
    (folder / JOURNAL).write_text('{"version": 99}\n')
    async with using(size=(120, 40)) as user:
        await user.sees("unreadable")
        await user.press("enter")
        await user.until(lambda: user.screen.count("upgrade repl-plan") > 1)
        assert len(user.app.screen_stack) == 1


async def test_a_large_tree_by_keys_mouse_search_and_folding():
    feed = Feed()
    for repl in ["main", *(f"main/child_{number}" for number in range(10_000))]:
        call = {"repl": repl, "call": 1}
        feed.add(events.CallStarted(**call, caller=None, description="", arguments="", values=None, observation=None))
        if repl != "main":
            feed.add(events.CallFinished(**call, answer=0, error="no" if repl.endswith("_7777") else None))
    async with using(feed) as user:
        await user.sees("10,001 REPLs", "└ ✓ child_9999")
        await user.submits("slash", sought="failed")
        await user.sees("main/child_7777 · failed", "✗ child_7777")
        await user.press("home")
        await user.pilot.click("ReplTree", offset=(8, 3))
        await user.sees("main/child_1 · answered")
        await user.press("home", "enter")
        await user.sees("main +10,000", without=["child_"])
