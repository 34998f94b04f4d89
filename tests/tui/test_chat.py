import asyncio
import json
from pathlib import Path

from textual.events import Paste

import repl_plan
from repl_plan import ScriptModel, Session
from repl_plan.journal.runs import find_run, last_conversation, list_conversations, list_runs
from repl_plan.pool.store import Store
from repl_plan.session.overrides import Overrides
from repl_plan_tui.app import ReplPlanApp
from repl_plan_tui.chat.feed import Chat
from tests.runtime.test_second_route import ORDERS, SMALLEST, small_model
from tests.support import Costly, cell, cli, is_gone, play, script_file
from tests.tui.driving import using

PICTURE = "from PIL import Image\ndisplay(Image.new('RGB', (64, 32), 'red'))"


class Talker(Costly):
    """Gives `main` whatever the test has put in its queue, and waits for it."""

    def __init__(self, **children):
        super().__init__({"main": "", **children})
        self.queue = asyncio.Queue()
        self.prompts = []

    def will(self, *replies):
        for reply in replies:
            self.queue.put_nowait(reply)

    async def complete(self, request):
        if request.subject == "main":
            self.prompts.append("\n".join(message.content for message in request.messages))
            self._replies["main"] = await self.queue.get()
        return await super().complete(request)


def chatting(model, after=None, size=(80, 24), **settings):
    flags = Overrides(model=model, settings=settings)
    return using(Chat(after, flags), flags, size)


async def test_a_conversation_with_a_file_a_figure_a_table_and_its_commands():
    Path("my notes.txt").write_text("abc")
    model = Talker(size=cell("answer(len(get_args()))"))
    async with chatting(model, size=(80, 36), price="1000,1000") as user:
        await user.types("Measure @my")
        await user.sees("my notes.txt")
        await user.types("", "tab", "ctrl+j")
        user.app.post_message(Paste("two\rthree"))
        await user.sees("three")
        model.will(
            "I dropped **31** rows.\n" + cell(f"sizes = parallel(size, my_notes)\nprint('unfolded')\n{PICTURE}"),
            cell("answer('# Sizes\\n- all are *one* [/red] \\x1b[2J')"),
        )
        await user.says(
            "", "I dropped 31 rows.", "3 of 3", "/open enlarges", "● Sizes", "• all are one [/red] \\x1b[2J"
        )
        await user.sees("6 model calls", "script · 600 tokens · $0.6000", without=["│ unfolded"])
        assert "my_notes = 'abc'" in model.prompts[0]
        assert "Task: Measure my_notes (my notes.txt) \ntwo\nthree" in model.prompts[0]
        await user.press("ctrl+o")
        await user.sees("│ unfolded")

        model.will(cell("answer([{'n': n, 'half': n / 2, **{c * 20: c for c in 'wxyz'}} for n in range(500)])"))
        await user.says("A table.", "490 more rows")
        assert "sizes = [1, 1, 1]" in model.prompts[-1]
        await user.says("/open", "row 1 of 500")
        await user.press("end")
        await user.sees("499  249.5", "row 500 of 500")
        await user.press("escape")
        await user.says("/save out.csv", "Wrote")
        assert Path("out.csv").read_text().splitlines()[-1] == "499,249.5,w,x,y,z"
        await user.says("/save out.csv", "Replace this file?")
        await user.press("n")
        await user.says('/save "my notes.txt"', "it is an input")
        await user.press("ctrl+c")
        await user.says("/co", "2 tasks", "630")
        await user.says("/variables", "Variables of main", "sizes = [1, 1, 1]")
        await user.press("escape")

        await user.says("/nonsense", "/nonsense is not a command")
        await user.press("ctrl+c")
        await user.says("Read @typo.csv", "There is no file typo.csv", "│> Read @typo.csv")
        await user.press("ctrl+c", "up", "up")
        await user.sees("│> /nonsense")
        await user.press("ctrl+c", "tab", "up", "ctrl+t")
        await user.sees("main · answered", "cell 3 of 3", "f Fork", "490 more rows", "script  $0.1000")
        await user.press("escape", "escape")

        await user.says(f"/model {script_file(['answer(sum(sizes) * 111)'])}", "The next task goes to script.")
        await user.says("Add.", "● 333")
    assert len(list_runs()) == 3


async def test_steering_asking_stopping_quitting_and_going_on():
    model = Talker()
    async with chatting(model) as user:
        await user.says("Clean up.", "thinking")
        await user.until(lambda: model.prompts)
        await user.says("Keep the logs.", "> Keep the logs.")
        model.will(cell("open('damage', 'w')"), cell("where = ask_user('Which *folder*?')"))
        await user.sees("not run: you wrote first", "? Which folder?", "waiting for your answer")
        assert "The user adds: Keep the logs." in model.prompts[-1]
        assert not Path("damage").exists()

        model.will(cell("import os\nkept = os.getpid()\nask_user('Ready?')\nwhile True: pass"))
        await user.says("tmp", "? Ready?")
        await user.says("yes", "running")
        await user.says("Too late.", "> Too late.")
        await user.press("escape")
        await user.sees("Stopped.", "│> Too late.")
        await user.press("ctrl+c")
        model.will("It is **tmp**.", cell("answer(kept)"), cell("while 'spinning': pass"))
        await user.says("Which was it?", "● It is tmp.")
        assert "Your last cell was stopped" in model.prompts[-1]
        await user.says("Your pid?", "answer(kept)")
        await user.sees("What shall we do?")
        pid = user.app.chats[0].transcript.answer
        await user.says("Spin.", "spinning")
        await user.says("/quit")
    assert is_gone(pid)

    last = list_runs()[0]
    assert last.status == "interrupted"
    async with chatting(ScriptModel({"main": cell("answer(where * 2)")}), find_run(last.run), (120, 50)) as user:
        await user.sees("> Clean up.", "> Keep the logs.", "? Which folder?", "> tmp", "● It is tmp.", "■ while")
        await user.press("up")
        await user.sees("│> Spin.")
        await user.press("down")
        await user.says("Twice.", "● tmptmp", "What shall we do?")
        await user.says("/new")
        await user.sees("0 tokens", without=["tmptmp", "REPL"])


async def test_a_correction_stands_in_the_next_run_and_is_carried_over_on_request():
    declared = 'def is_late(note: str) -> bool:\n    """Whether the parcel was late."""\n    ...\n'
    work = cell(f"{declared}answer(parallel(is_late, ['slow', 'quick']))")
    model = Talker(is_late={"slow": True, "quick": True})
    model.will(*[work] * 4)
    async with chatting(model) as user:
        await user.says("Which were late?", "2 of 2  model 2", "● [True, True]", "/answers reviews is_late")
        await user.says("/answers", "is_late: Whether the parcel was late.", "true    model  quick")
        await user.submits("slash", sought="quick")
        await user.submits("enter", answer="maybe")
        await user.sees("'maybe' is not of the type bool")
        await user.press("escape")
        await user.submits("enter", answer="false")
        await user.sees("false   you    quick")
        await user.press("escape")
        await user.says("/again", "2 of 2  memory 2", "● [True, False]", "What shall we do?")
        assert "corrected 1 answer of is_late" in model.prompts[-1]

        await user.says("Count a day as late.", "does not use 1 correction", "What shall we do?")
        await user.says("/answers", "still hold?", "quick  →  false")
        await user.press("y")
        await user.sees("false   you    quick")


async def test_a_sample_is_reviewed_in_two_sittings_and_then_scored():
    declared = 'def is_late(note: str) -> bool:\n    """Whether the parcel was late."""\n    ...\n'
    model = Talker(is_late=dict.fromkeys("abcd", True))
    model.will(cell(f"{declared}answer(parallel(is_late, list('abcd')))"))
    async with chatting(model, None, (100, 40)) as user:
        await user.says("Which were late?", "/answers reviews is_late")
        await user.says("/answers 3", "row 1 of 3", "space confirm")
        await user.press("space", "escape")
        await user.sees("waits for 2 more rows")
        await user.says("/answers is_late 3", "row 2 of 3")
        await user.submits("enter", answer="false")
        await user.sees("row 3 of 3")
        await user.press("space", "escape")
        await user.sees("Kept 1 correction", "right on 2 of 3 rows", "false taken for true: 1", "says little")


async def test_with_no_model_the_first_screen_names_the_download(tmp_path, usual_model):
    async with chatting(None) as user:
        await user.sees("downloads", "SmolLM3-3B", "6.2 GB", "/model openai:", "OPENAI_API_KEY")
        await user.says("/model nonsense", "unknown model 'nonsense'")
    assert not (tmp_path / "cache").exists()


async def test_a_chat_that_cannot_open_closes_the_app_with_the_reason():
    app = ReplPlanApp(Chat(None, Overrides(settings={"max_turns": 0})))
    await app.run_async(headless=True)
    assert "--max-turns" in str(app.failure)


async def test_text_reaches_the_prompt_whole_from_another_pane():
    async with chatting(Talker()) as user:
        await user.press("tab")
        await user.types("quick")
        await user.sees("│> quick")
        await user.press("tab")
        user.app.post_message(Paste(" paste"))
        await user.sees("│> quick paste")


async def test_an_empty_question_shows_and_a_folder_answers_it():
    async with chatting(ScriptModel({"main": cell("answer(ask_user('') * 2)")})) as user:
        await user.says("Ask.", "? (an empty question)", "waiting for your answer")
        await user.says("/tmp", "● /tmp/tmp")


async def test_an_ambiguous_command_names_the_choices():
    async with chatting(Talker()) as user:
        await user.says("/co x", "/co could be /cost or /copy")


async def test_ctrl_c_under_a_dialog_stops_the_task_and_keeps_the_chat():
    model = Talker()
    async with chatting(model) as user:
        await user.says("Think.", "thinking")
        await user.until(lambda: model.prompts)
        await user.says("/help", "Keys")
        await user.press("ctrl+c", "escape")
        await user.sees("Stopped.", "What shall we do?")
        assert user.app.return_code is None


async def test_a_cells_changes_are_folded_under_it_and_undone_one_task_at_a_time():
    Path("a.txt").write_text("first\n")
    model = Talker()
    async with chatting(model, size=(100, 40)) as user:
        model.will(*(cell(f"open('a.txt', 'w').write('{text}\\n')\nanswer(1)") for text in ("[red]second", "third")))
        await user.says("Edit it.", "▸ changed a.txt  +1 -1", "/diff · /undo")
        await user.press("ctrl+o")
        await user.sees("│ -first", "│ +[red]second")
        await user.says("Again.", "│ +third")
        await user.until(lambda: not user.app.screen.chat.is_growing)
        await user.says("/diff", "Changes of run")
        await user.press("escape")
        await user.says("/undo", "which had changed a.txt")
        assert Path("a.txt").read_text() == "[red]second\n"
        Path("a.txt").write_text("mine")
        await user.says("/undo", "Undo all the same?")
        await user.press("y")
        await user.until(lambda: Path("a.txt").exists() and Path("a.txt").read_text() == "first\n")
        model.will("Fine.")
        await user.says("And now?", "Fine.")
        assert "undone the work on files of the task 'Again.'" in model.prompts[-1]


async def test_save_keeps_a_file_that_the_conversation_wrote():
    folder = find_run(play("open('out.txt', 'w').write('mine')\nanswer(1)").result.run)
    async with chatting(Talker(), folder, size=(200, 24)) as user:
        await user.sees("model call")
        await user.says("/save out.txt", "itself")
    assert Path("out.txt").read_text() == "mine"


async def test_save_makes_a_recipe_of_the_conversation():
    folder = find_run(play("answer(len(text))", inputs={"text": "abc"}).result.run)
    async with chatting(Talker(), folder, size=(200, 24)) as user:
        await user.sees("model call")
        await user.says("/save count.py", "In its trial it did the same.")
    assert "def main(text):\n    return len(text)" in Path("count.py").read_text()


async def test_a_shell_command_is_a_turn_that_the_model_sees_and_is_not_asked_about(programs, home):
    Path(".env").write_text("API_KEY=abc123def456ghi\n")
    model = Talker()
    async with chatting(model, size=(100, 50)) as user:
        await user.says("!", "the form is !COMMAND")
        await user.press("ctrl+c")
        await user.says("!x=ab; cat; echo $x{x}cd @a.txt | tee made.txt; cat .env", "ab{x}cd", "created made.txt")
        await user.sees("[secret masked]", "/undo", without=["abc123", "subprocess", "model call"])
        await user.says("!echo oh$((1+1)) >&2; exit 3", "oh2", "exited with status 3")
        await user.says("/undo")
        await user.until(lambda: not Path("made.txt").exists())
        assert not model.prompts

        await user.says(" !Not a command.", "thinking")
        await user.says("!ls", "cannot run beside a task")
        await user.press("ctrl+c")
        model.will(cell("answer(6 * 7)"))
        await user.sees("● 42")
        assert all(each in model.prompts[0] for each in ("It printed:\nab{x}cd", "oh2", "status 3", "undone"))
        assert "abc123" not in model.prompts[0]

        await user.says("!echo go > began; sleep 100")
        await user.until(Path("began").exists)
        await user.press("escape")
        await user.sees("Stopped.", "it did not end")
        await user.says("!echo $((2+2))th", "4th")
        await user.until(lambda: not user.app.chats[0].is_growing)
        model.will(cell("answer(43)"))
        await user.says("/again", "● 43")
        assert model.prompts[-1].endswith("Task: !Not a command.")
    with Store(home / "pool.sqlite", create=False) as pool:
        assert {run.task for run in list_runs() if pool.get(run.run)} == {"!Not a command."}

    async with chatting(model, last_conversation(Path.cwd()), size=(100, 50)) as user:
        await user.sees("oh2", "4th", "● 43", without=["subprocess"])
        await user.says("!echo $((2+3))th", "5th")


async def test_a_conversation_is_one_row_whose_turns_can_be_listed_and_removed():
    with Session(model=ScriptModel({"main": cell("answer(1)")})) as session:
        runs = [(await asyncio.to_thread(session.solve, task)).run for task in ("First.", "Second.", "Third.")]
    async with using() as user:
        await user.sees("(3 turns) First.", f"{runs[1]} Second.")
        await user.press("t")
        await user.sees("Second.", without=["3 turns"])
        await user.press("x")
        await user.sees("1 run, with", "Third.")
        await user.press("y")
        await user.sees("Second.", without=["Third."])
        await user.press("t")
        await user.sees("(2 turns) First.")
        await user.press("x")
        await user.sees("2 runs, with")
        await user.press("y")
        await user.sees("No runs yet")


async def test_a_recipe_has_only_the_commands_that_changed_files(programs):
    model = Talker()
    model.will(cell("answer(6 * 7)"))
    async with chatting(model) as user:
        for text in ("!ls", "!echo hi > made.txt", "Six sevens?", "!pwd > late.txt"):
            await user.says(text, text)
            await user.until(lambda: not user.app.chats[0].is_growing)
        await user.says("/save job.py", "In its trial it did the same")
        await user.sees("leaves out !pwd")
    recipe = Path("job.py").read_text()
    assert recipe.count("check_call") == 1 and "echo hi" in recipe and "return 6 * 7" in recipe and "!" not in recipe


async def test_a_failed_command_names_its_ending_and_lets_a_waiting_message_go(programs):
    model = Talker()
    model.will(cell("answer(42)"))
    async with chatting(model, size=(100, 50)) as user:
        await user.says("!until [ -e go ]; do sleep 0.05; done; exit 1")
        await user.says("Fix that.", "Fix that.")
        Path("go").touch()
        await user.sees("exited with status 1", "● 42")
        await user.until(lambda: not user.app.chats[0].is_growing)
        await user.says("!echo ' returned non-zero exit status 7.\n'; kill -9 $$", "was ended by SIGKILL")
        await user.until(lambda: not user.app.chats[0].is_growing)
    assert list_conversations()[0].summary.status == "finished"


async def test_no_model_takes_over_a_command_that_is_resumed_or_forked(programs, home):
    async with chatting(script_file("answer(42)")) as user:
        await user.says("!echo once >> began; sleep 100")
        await user.until(Path("began").exists)
        await user.press("escape")
        await user.sees("Stopped.")
    [stopped] = list_runs()
    resumed = await asyncio.to_thread(repl_plan.resume, stopped.run)
    assert (resumed.status, resumed.model_calls, Path("began").read_text()) == ("failed", 0, "once\n")
    forked = json.loads(cli("fork", stopped.run, "--at", "main:1", "--code", "1 / 0", "--json").stdout)
    assert (forked["model_calls"], forked["error"]) == (0, "ZeroDivisionError: division by zero")
    with Store(home / "pool.sqlite", create=False) as pool:
        assert not any(pool.get(run.run) for run in list_runs())


async def test_an_unsure_answer_is_marked_and_leaves_the_chat_by_no_way():
    Path("orders.csv").write_text(ORDERS)
    with small_model([SMALLEST, "answer('Thanks')"], ["Oulu"]) as server:
        async with chatting("openai:small", size=(200, 40), base_url=server.url, context=4_096) as user:
            await user.says("Which city spent most in @orders.csv", "○ Turku", 'Unsure: the query gave "Turku"')
            await user.until(lambda: not user.app.chats[0].is_growing)
            await user.says("/copy", "the latest answer is unsure")
            for name, count in (("a.txt", 2), ("a.py", 3)):
                await user.says(f"/save {name}")
                await user.until(lambda count=count: user.screen.count("is unsure") == count)
                await user.press("ctrl+c")
            assert not list(Path().glob("a.*"))
            await user.press("ctrl+t")
            await user.sees("? 'Turku' (unsure)", "? main")
            await user.press("escape")
            await user.says("Thank you.", "● Thanks")
            await user.says("/copy", "Sent 6 characters")
    last, first = list_runs()
    assert cli("show", first.run).stdout.splitlines()[-1].startswith("unsure: the query gave")
    assert "from task 1, which was unsure" in cli("save", last.run, "b.py").stderr
