"""What a run changed is listed, shown and taken back."""

import errno
import os
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import repl_plan
from repl_plan import ScriptModel
from repl_plan.workspace import pack, scanning, states
from tests.support import cli, play, replies, solve
from tests.workspace.support import changes, git, killed_run, needs_git, picture, solved, write

pytestmark = pytest.mark.usefixtures("programs")


@pytest.mark.parametrize(
    "code",
    [
        "import os, shutil\nopen('a.txt', 'w').write('new')\nos.remove('b.txt')\n"
        "shutil.rmtree('old')\nopen('c.txt', 'x')",
        "!sed -i s/one/new/ a.txt && rm b.txt && rm -r old && touch c.txt",
        "from concurrent.futures import ThreadPoolExecutor\nimport os, shutil\n"
        "jobs = [lambda: open('a.txt', 'w').write('new'), lambda: os.remove('b.txt'), lambda: shutil.rmtree('old'),\n"
        "        lambda: open('c.txt', 'x').close()]\n"
        "list(ThreadPoolExecutor(4).map(lambda job: job(), jobs))",
    ],
    ids=["python", "shell", "threads"],
)
def test_changes_are_listed_shown_and_undone(code):
    write(a_txt="one", b_txt="two\n", old__deep__d_txt="three\n", same_txt="four\n")
    before = picture()
    result = play(code, "answer(1)").result
    assert changes(result) == {"a.txt": "changed", "b.txt": "deleted", "c.txt": "created", "old/deep/d.txt": "deleted"}
    assert "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n" in (diff := repl_plan.diff(result.run))
    undone = repl_plan.undo(result.run)
    assert picture() == before and undone.changes == result.changes
    assert (undone.kept / "a.txt").read_text() == "new"
    assert repl_plan.undo(result.run).changes == [] and repl_plan.diff(result.run) == diff


def test_the_commands_and_an_answer_that_was_saved_over_a_file():
    write(data_csv="a\n1\n", out_json="mine")
    before = picture()
    result, done = solved(["open('data.csv', 'a').write('2\\n')\nanswer(1)"], "--input", "data.csv", "-o", "out.json")
    run = result["run"]
    assert result["changes"] == [{"path": "data.csv", "change": "changed"}, {"path": "out.json", "change": "changed"}]
    assert "its input data.csv" in result["warnings"][0]
    assert f"changed data.csv, out.json: `repl-plan diff {run}` shows how, and `repl-plan undo {run}`" in done.stderr
    assert "+2\n" in cli("diff", run).stdout
    assert cli("undo", run).returncode == 0 and picture() == before


def test_a_run_that_writes_nothing_copies_nothing_and_a_process_leaves_only_what_it_changed(home):
    write(big_txt="precious " * 100_000, small_txt="x")
    run = play("answer(len(open('big.txt').read()))").result.run
    assert {path.name for path in (home / "runs" / run).iterdir()} == {"journal.jsonl", "inputs.pickle", "checkpoints"}
    play("!echo y > small.txt\nanswer(1)")
    assert not any(b"precious" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_later_edit_stops_the_undo_unless_it_is_forced():
    run = play("open('a.txt', 'w').write('1'); open('b.txt', 'w').write('2')\nanswer(1)").result.run
    write(a_txt="mine", other_txt="mine too")
    refused = cli("undo", run)
    assert refused.returncode == 1 and "a.txt changed after" in refused.stderr and Path("b.txt").exists()
    kept = repl_plan.undo(run, force=True).kept
    assert list(picture()) == ["other.txt"] and (kept / "a.txt").read_text() == "mine"


def test_what_the_user_changes_between_two_cells_is_not_the_runs():
    write(a_txt="0", b_txt="0")

    def edit(event):
        if isinstance(event, repl_plan.events.CellStarted) and event.step == 2:
            write(a_txt="mine", b_txt="mine")

    model = ScriptModel(replies(["!true", "!echo 1 > b.txt\nanswer(1)"]))
    result = repl_plan.solve("Go.", model=model, on_event=edit)
    assert changes(result) == {"b.txt": "changed"}
    repl_plan.undo(result.run)
    assert Path("a.txt").read_text() == Path("b.txt").read_text() == "mine"


def test_follow_ups_are_undone_one_at_a_time_and_the_model_is_told():
    cells = [*(f"!echo {n} > a.txt\nanswer({n})" for n in (1, 2)), "answer(3)"]
    seen = []
    with repl_plan.Session(model=ScriptModel(replies(cells)), on_event=seen.append) as session:
        first, second = session.solve("Write one."), session.solve("Write two.")
        with pytest.raises(repl_plan.ReplPlanError, match=r"a\.txt changed after"):
            repl_plan.undo(first.run)
        repl_plan.undo(second.run)
        assert Path("a.txt").read_text() == "1\n"
        assert session.solve("Go on.").changes == []
    asked = [event for event in seen if isinstance(event, repl_plan.events.Replied)][-1].prompt[-1].content
    assert "undone the work on files of the task 'Write two.', which had changed a.txt" in asked
    repl_plan.undo(first.run)
    assert picture() == {}


def test_files_that_change_with_no_new_open_are_followed():
    with closing(sqlite3.connect("shop.db")) as db:
        db.executescript("CREATE TABLE t (x); INSERT INTO t VALUES (1)")
    write(log_txt="old\n", linked_txt="old")
    os.link("linked.txt", "twin.txt")
    before = picture()
    result = play(
        "import sqlite3\nlog = open('log.txt', 'a')\ndb = sqlite3.connect('shop.db')\ndb.execute('DELETE FROM t')",
        "log.write('new')\ndb.commit()",
        "open('linked.txt', 'w').write('new')",
        "import pyarrow.csv\npyarrow.csv.write_csv(pyarrow.table({'a': [1]}), 'x.csv')",
        "import subprocess\nlate = subprocess.Popen('sleep 0.2; echo 1 > late.txt', shell=True)",
        "late.wait()\nanswer(1)",
    ).result
    assert changes(result).keys() == {"log.txt", "shop.db", "linked.txt", "twin.txt", "x.csv", "late.txt"}
    repl_plan.undo(result.run)
    assert picture() == before


def test_what_a_users_module_does_as_it_is_imported_counts():
    write(job_py="import os\nos.remove('a.txt')\nos.system('touch b.txt')", a_txt="1")
    assert changes(play("import job\nanswer(1)").result) == {"a.txt": "deleted", "b.txt": "created"}


def test_tool_calls_are_named_as_what_cannot_be_undone():
    def refund(claim: str):
        return True

    run = play("answer([refund('a'), refund('b')])", tools=[refund]).result.run
    assert "Tool calls cannot be undone: refund (2 calls)." in str(repl_plan.undo(run))


@needs_git
def test_a_commit_is_undone_and_keeps_its_objects_and_git_status_is_no_change():
    write(a_txt="1")
    git("init", "-q"), git("add", "."), git("commit", "-qm", "First")
    os.utime("a.txt", (1, 1))
    assert play("!git status\nanswer(1)").result.changes == []
    played = play(
        "!echo 2 > a.txt; git -c user.name=A -c user.email=a@b commit -qam Second; git rev-parse HEAD", "answer(1)"
    )
    assert changes(played.result) == {".git": "changed", "a.txt": "changed"}
    os.utime("a.txt", (2, 2))
    git("status")
    repl_plan.undo(played.result.run)
    assert git("log", "--format=%s") == "First\n" and not git("status", "--short")
    assert git("cat-file", "-t", played.cells()[0].output.strip()) == "commit\n"


def test_what_can_be_made_again_is_not_copied_but_a_rename_of_it_is_undone():
    write(env__pyvenv_cfg="", env__lib__a_py="1", env__main_py="mine", node_modules__a_js="2")
    before = picture()
    moved = play("!mv env old\nanswer(1)").result
    assert repl_plan.undo(moved.run).not_restored == [] and picture() == before
    assert changes(play("!echo 1 > env/main.py; echo 1 >> env/lib/a.py\nanswer(1)").result) == {
        "env/main.py": "changed"
    }
    removed = play("!rm -r node_modules\nanswer(1)").result
    assert changes(removed) == {"node_modules": "deleted"}
    assert repl_plan.undo(removed.run).not_restored == ["node_modules"]


def test_a_file_past_the_limit_needs_its_name_from_python_and_is_named_before_a_process():
    with Path("big.bin").open("wb") as file:
        file.truncate(states.LARGEST_COPY + 1)
    played = play(
        "open('big.bin', 'w')", "!true", "open('new.bin', 'w').truncate(2**29)", "open('new.bin', 'w')\nanswer(1)"
    )
    assert [bool(cell.error) for cell in played.cells()] == [True, False, False, False]
    assert (
        "--allow-write big.bin" in played.result.warnings[0] and "big.bin cannot be undone" in played.result.warnings[1]
    )
    assert changes(play("open('big.bin', 'w')\nanswer(1)", allow_write="big.bin").result) == {"big.bin": "changed"}


@pytest.mark.parametrize("code", ["open('a.txt', 'w')", "!rm a.txt"])
def test_a_full_disk_stops_the_write_before_it_happens(monkeypatch, code):
    write(a_txt="x" * 500_000)

    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(pack.Pack, "add_content", full)
    result = play(code, "answer(1)").result
    assert Path("a.txt").stat().st_size == 500_000 and result.changes == []
    [warning] = result.warnings
    assert "No space left" in warning and "\n" not in warning


def test_after_a_kill_only_a_newer_file_has_changed_since(home):
    write(a_txt="old", b_txt="old")
    before = picture()
    run = killed_run("!echo new > a.txt; rm b.txt", home)
    write(a_txt="mine")
    assert "a.txt changed after" in cli("undo", run).stderr
    assert cli("undo", run, "--force").returncode == 0 and picture() == before


def test_rows_that_threads_appended_before_a_kill_are_not_appended_again(home):
    code = """from concurrent.futures import ThreadPoolExecutor
import time
def add(row):
    with open('rows.txt', 'a') as file:
        print(row, file=file)
    return row
with ThreadPoolExecutor(2) as pool:
    list(pool.map(add, range(5)))
    pool.submit(lambda: (open('ready', 'w').close(), time.sleep(60)))"""
    run = killed_run(code, home)
    assert repl_plan.resume(run, model=ScriptModel(replies(["answer(1)"]))).answer == 1
    assert len(Path("rows.txt").read_text().split()) == 5


def test_a_newer_record_of_changes_is_refused(home):
    run = solve(model=ScriptModel(replies(["open('a.txt', 'w')\nanswer(1)"]))).result.run
    with closing(sqlite3.connect(home / "runs" / run / "changes.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(repl_plan.ReplPlanError, match="upgrade repl-plan"):
        repl_plan.undo(run)


NAMES = ["a", "b", "c d", "é", "one", "one/a", "one/two", "one/two/b", "empty"]
STEPS = [
    ("open(A, 'w').write(T)", "echo T > A"),
    ("open(A, 'a').write(T)", "echo T >> A"),
    ("os.remove(A)", "rm A"),
    ("shutil.rmtree(A)", "rm -r A"),
    ("os.replace(A, B)", "mv A B"),
    ("shutil.move(A, B)", "cp -r A B"),
    ("os.makedirs(A)", "mkdir -p A"),
    ("os.symlink(A, B)", "ln -s A B"),
    ("os.link(A, B)", "ln A B"),
    ("os.chmod(A, 0o750)", "chmod 705 A"),
    ("os.truncate(A, 1)", ": > A"),
]


def random_cell(dice):
    lines, may_use_shell = ["import contextlib, os, shutil"], dice.random() < 0.5
    for _ in range(dice.randint(2, 9)):
        words = {"A": dice.choice(NAMES), "B": dice.choice(NAMES), "T": str(dice.random())}
        python, shell = (
            each.translate({ord(key): repr(word) for key, word in words.items()}) for each in dice.choice(STEPS)
        )
        is_shell = may_use_shell and dice.random() < 0.5
        lines.append(f"os.system({shell!r})" if is_shell else f"with contextlib.suppress(OSError): {python}")
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(int(os.environ.get("UNDO_SEEDS", "12"))))
def test_after_random_edits_an_undo_leaves_the_folder_identical(seed, home, monkeypatch):
    monkeypatch.setattr(scanning, "_WORTH_FOLLOWING", seed % 2 * 1_000)
    dice = random.Random(seed)
    write(a="1", b="1", one__a="2", one__two__b="3")
    Path("empty").mkdir(mode=0o700)
    Path("é").symlink_to("one")
    before = picture()
    if seed % 4 == 3:
        run = killed_run("\n".join(random_cell(dice) for _ in range(2)), home)
    else:
        played = play(*(random_cell(dice) for _ in range(4)), "answer(1)")
        assert [cell.error for cell in played.cells() if cell.error] == []
        run = played.result.run
    assert picture() != before
    repl_plan.undo(run)
    assert picture() == before


def test_an_answer_is_never_saved_over_a_file_that_the_run_wrote_even_with_the_same_bytes():
    for _ in range(2):
        _, done = solved(["open('out.txt', 'w').write('mine')\nanswer(1)"], "-o", "out.txt")
        assert done.returncode == 1 and Path("out.txt").read_text() == "mine"


def test_nor_over_an_input_of_the_run_that_it_continues():
    write(notes_txt="mine")
    run = solved(["answer(1)"], "--input", "notes.txt")[0]["run"]
    assert "it is an input" in solved(["answer(2)"], "--continue", run, "-o", "notes.txt")[0]["error"]


@pytest.mark.parametrize("ending", ["", "db.close()"])
def test_a_database_with_a_write_ahead_log_is_one_file(ending):
    def rows():
        with closing(sqlite3.connect("shop.db")) as db:
            return db.execute("SELECT x FROM t").fetchall()

    with closing(sqlite3.connect("shop.db")) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (x); INSERT INTO t VALUES (1)")
    before = picture()
    first = "import sqlite3\ndb = sqlite3.connect('shop.db')\ndb.execute('DELETE FROM t')\ndb.commit()"
    result = play(first, f"db.execute('INSERT INTO t VALUES (2)')\ndb.commit()\n{ending}\nanswer(1)").result
    assert changes(result) == {"shop.db": "changed"} and rows() == [(2,)]
    repl_plan.undo(result.run)
    assert picture() == before


def test_a_large_file_may_be_moved_and_is_still_protected_there():
    Path("old").mkdir()
    with Path("old/big.bin").open("wb") as file:
        file.truncate(states.LARGEST_COPY + 1)
    played = play("import os\nos.chmod('old', 0o700)\nos.rename('old', 'new')", "open('new/big.bin', 'w')", "answer(1)")
    assert [bool(cell.error) for cell in played.cells()] == [False, True, False]
    assert not repl_plan.undo(played.result.run).not_restored and Path("old/big.bin").stat().st_size


@needs_git
def test_a_repository_that_is_renamed_keeps_its_hooks_and_one_that_was_made_is_moved_aside():
    git("init", "-q", "old"), git("-C", "old", "config", "alias.st", "status")
    Path("old/.git/hooks/pre-commit").write_text("true")
    before = picture()
    making = "!git init -q && touch a && git add a"
    result = play("import os\nos.rename('old', 'new')", making, "answer(1)").result
    assert not result.warnings and Path("new/.git/hooks/pre-commit").exists()
    kept = repl_plan.undo(result.run).kept
    assert picture() == before and list(kept.glob(".git/objects/??/*"))
