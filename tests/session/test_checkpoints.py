"""What comes back in a new kernel, and what is named as lost."""

import json
import resource
from pathlib import Path

import pytest

from repl_plan import events
from tests.replay.support import assert_replays, folder, follow_up, fork, recorded, resume, script
from tests.support import cli, play, script_file

APPEND = "with open('log', 'a') as file: file.write('x')"

MADE_BY_CELLS = """
import csv, dataclasses, decimal, enum, functools, io, os, random, re, xml.dom.minidom
import matplotlib.pyplot as plt, numpy as np, pandas as pd, pydantic
from collections import defaultdict, namedtuple

rate = 2
def scaled(n): return rate * n
def counter():
    count = 0
    def add():
        nonlocal count
        count += 1
    return add, lambda: count
add, count = counter()
@functools.cache
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
def asks(n): return twice(n)
@dataclasses.dataclass
class Row:
    n: int
    def big(self): return self.n * rate
class Special(Row):
    def big(self): return super().big() + 1
class Kind(enum.Enum):
    A = 1
class Model(pydantic.BaseModel):
    n: int
rows, kind, model = [Row(1), Special(2)], Kind.A, Model(n=1)
first, groups = rows[0], defaultdict(lambda: [rate])
Pair = namedtuple('Pair', 'a b')
pair, pattern, many = Pair(1, 2), re.compile('a+'), parallel
table = pd.DataFrame({'n': range(20_000)})
reader = csv.DictReader(io.StringIO('a;b\\n1;2\\n3;4'), delimiter=';')
next(reader)
with open('out.csv', 'w') as out:
    writer = csv.writer(out)
plt.plot([1, 2])
decimal.getcontext().prec = 3
os.environ['MODE'] = 'on'
os.mkdir('sub'); os.chdir('sub')
sizes.append(3)
env = os.environ
del spare
random.seed(1); np.random.seed(1)
expected = random.Random(1).random(), np.random.RandomState(1).rand()
answer(twice(1))
"""
CHECKS = [
    "scaled(2) == 20",
    "(add(), count()) == (None, 1)",
    "fib(60) == 1548008755920",
    "asks(4) == 9",
    "[row.big() for row in rows] == [10, 21] and isinstance(rows[1], Row)",
    "first is rows[0] and kind is Kind.A and model == Model(n='1')",
    "groups['new'] == [10] and pair.b == 2 and pattern.match('aa') and many is parallel",
    "env is os.environ and 'spare' not in globals() and dataclasses.fields(Row)[0].default is dataclasses.MISSING",
    "table.n.sum() == 199_990_000",
    "next(reader) == {'a': '3', 'b': '4'} and out.closed",
    "len(plt.gca().lines) == 1",
    "str(decimal.Decimal(1) / 3) == '0.333'",
    "os.environ['MODE'] == 'on' and os.getcwd().endswith('sub')",
    "xml.dom.minidom.parseString('<a/>')",
    "sizes == [1, 2, 3] and get_args('sizes') is sizes and text == 'abc'",
    "(random.random(), np.random.rand()) == expected",
]


def test_what_cells_make_comes_back_whole():
    first = play(
        MADE_BY_CELLS, children={"twice": "extra = 1\nanswer(2)"}, inputs={"sizes": [1, 2], "text": "abc", "spare": 1}
    )
    assert (first.answer, first.of(events.Checkpointed)[-1].unsaved) == (2, {})
    checks = ", ".join(f"{check!r}: bool({check})" for check in CHECKS)
    model = script(f"rate = 10\nanswer({{{checks}}})", twice="answer(2 * get_args() + extra)")
    second = follow_up(first, "Check.", model)
    assert (second.answer, second.result.warnings) == (dict.fromkeys(CHECKS, True), [])
    assert second.of(events.CellFinished)[-1].figures == ()


def test_a_fork_at_a_cell_that_edits_a_file_has_what_was_read_before():
    Path("price").write_text("100")
    first = play("p = int(open('price').read())", "p *= 2\nopen('price', 'w').write(str(p))", "answer(p)")
    forked = fork(first, "2", script(), code="answer(p)")
    assert (forked.answer, forked.result.warnings, Path("price").read_text()) == (100, [], "200")

    unforeseen = play("import os\np = 1", "os.truncate('price', 0)", "answer(p)")
    assert "cell main:2 wrote price since" in fork(unforeseen, "2", script(), code="answer(p)").result.warnings[0]


def test_a_change_to_the_users_own_module_is_made_again():
    Path("rates.py").write_text("VAT = 20")
    first = play("import rates\nrates.VAT = 7\nanswer()")
    assert follow_up(first, "More.", script("answer(rates.VAT)")).answer == 7


def test_a_follow_up_after_a_rename():
    Path("old").write_text("abc")
    first = play("text = open('old').read()", "import os\nos.rename('old', 'new')\nanswer()")
    assert follow_up(first, "More.", script("answer(text)")).answer == "abc"


def test_a_cell_that_only_reads_sqlite_runs_again_for_its_connection():
    play("import sqlite3\nsqlite3.connect('crm.db').executescript('create table t as select 7 as a')\nanswer()")
    first = play("import sqlite3\ndb = sqlite3.connect('crm.db')\nanswer(db.execute('select a from t').fetchone())")
    second = follow_up(first, "More.", script("answer(db.execute('select a + 1 from t').fetchone())"))
    assert (second.answer, second.result.warnings) == ([8], [])


def test_a_whole_checkpoint_spares_the_cells():
    Path("number").write_text("1")
    first = play("n = int(open('number').read())\nanswer(n)")
    Path("number").unlink()
    assert follow_up(first, "More.", script("answer(n)")).answer == 1


def test_what_cannot_be_saved_or_loaded_is_named_and_the_rest_goes_on():
    cell = f"""
class Odd(Exception):
    def __init__(self, a, b): super().__init__(a)
lines, odd, huge, kept = (n for n in range(3)), Odd(1, 2), bytes(300 << 20), 7
report = open('report', 'w')
report.write('flushed')
{APPEND}
answer(tick())"""
    first = play(cell, children={"tick": ["for n in range(9):\n    answer(n)"]})
    second = follow_up(first, "More.", script("answer([kept, tick()])", tick="answer('asked')"))
    assert (second.answer, Path("log").read_text(), Path("report").read_text()) == ([7, "asked"], "x", "flushed")
    for name in ("lines", "odd", "huge", "report", "main/tick"):
        assert name in second.result.warnings[0]
    for part in ("Lost: lines (cannot pickle", "Lost: odd", "larger than 256 MiB", "an open file"):
        assert part in second.prompts()[0]
    assert follow_up(second, "More.", script("answer(kept)")).result.warnings == []


def test_a_variable_that_does_not_load_is_made_again_if_no_effect_is_in_the_way():
    first = play("class Odd(Exception):\n    def __init__(self, a, b): super().__init__(a)\nodd = Odd(1, 2)\nanswer()")
    second = follow_up(first, "More.", script("answer(odd.args)"))
    assert (second.answer, second.result.warnings) == ([1], [])


def damage(played, checkpoint, file):
    name = recorded(played, events.Checkpointed)[checkpoint].files[file]
    (folder(played) / "checkpoints" / name).write_bytes(b"garbage")


def test_a_damaged_file_costs_only_its_variable():
    first = play(f"{APPEND}\nbig, small = list(range(50_000)), 1\nanswer()")
    damage(first, -1, 1)
    second = follow_up(first, "More.", script("answer([small, 'big' in globals()])"))
    assert second.answer == [1, False]
    assert second.result.warnings == ["the checkpoint of cell main:1 is damaged", "these could not be restored: big"]


def test_a_damaged_checkpoint_gives_way_to_an_earlier_one():
    first = play(f"{APPEND}\na = 1", "b = 2\nanswer()")
    damage(first, -1, 0)
    second = follow_up(first, "More.", script("answer(a + b)"))
    assert (second.answer, second.result.warnings) == (3, ["the checkpoint of cell main:2 is damaged"])
    assert Path("log").read_text() == "x"


def test_with_no_checkpoint_left_the_cells_before_the_first_effect_run_again():
    first = play("a = 1", f"{APPEND}\nb = 2", "answer()")
    for file in (folder(first) / "checkpoints").iterdir():
        file.unlink()
    second = follow_up(first, "More.", script("answer([a, 'b' in globals()])"))
    assert (second.answer, Path("log").read_text()) == ([1, False], "x")
    assert "as they were before your last 2 cells" in second.prompts()[0]
    assert follow_up(second, "More.", script("answer(a)")).answer == 1


def test_an_unchanged_large_variable_and_a_long_input_are_stored_once():
    first = play("big = list(range(100_000))\nn = 0\nanswer()", inputs={"text": "long " * 100_000})
    second = follow_up(first, "More.", script("n += 1\nanswer(len(text))"))
    sizes = [sum(file.stat().st_size for file in folder(each).glob("checkpoints/*")) for each in (first, second)]
    assert (second.answer, 300_000 < sizes[0] < 500_000, sizes[1] < 20_000) == (500_000, True, True)


def test_a_fork_stands_without_its_parent():
    first = play(f"{APPEND}\nn = 1", "answer(n)", inputs={"text": "abc"})
    forked = fork(first, "2", script(), code="answer(n + 1)")
    cli("runs", "remove", first.result.run)
    assert follow_up(forked, "More.", script("answer([n, text])")).answer == [1, "abc"]


@pytest.mark.parametrize("argument", ["open('contract').read()", "pathlib.Path('contract')", "[{'path': 'contract'}]"])
def test_a_child_is_asked_again_about_what_has_changed(argument):
    Path("other").write_text("other")
    Path("contract").write_text("x" * 4000 + " safe " + "x" * 4000)
    cells = f"import pathlib\nverdicts = [judge('other'), judge({argument})]", "print(verdicts)"
    stopped = play(*cells, children={"judge": "answer('safe')"}, max_calls=5)
    Path("contract").write_text("x" * 4000 + " evil " + "x" * 4000)
    resumed = resume(stopped, script("answer(verdicts)", judge="answer('evil')"))
    assert (resumed.answer, resumed.result.model_calls) == (["safe", "evil"], 2)
    assert assert_replays(resumed).answer == ["safe", "evil"]


def test_a_full_disk_still_gives_the_runs_id_and_counts():
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    model = script_file("answer([echo(n) for n in range(999)])", echo="answer(get_args())")
    done = cli("solve", "Go.", "--model", model, "--no-learn", "--json", preexec_fn=limit_files)
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"], "cannot write the journal" in result["error"]) == (1, "failed", True)
    assert result["model_calls"] > 20
    assert cli("show", result["run"]).returncode == 0
