"""What comes back from a checkpoint behaves as it would in a kernel that never stopped."""

from pathlib import Path

from repl_plan import events
from tests.replay.support import follow_up, script
from tests.support import play

EFFECT = "with open('log', 'a') as file: file.write('x')"
"""After it, no cell can run again and hide what the checkpoint lacks."""


def assert_holds_later(cell, changes, checks):
    """Through two checkpoints, since what was loaded from one is laid out differently."""
    first = play(f"{EFFECT}\n{cell}\nanswer()")
    assert (first.result.status, first.of(events.Checkpointed)[-1].unsaved) == ("finished", {})
    second = follow_up(first, "Wait.", script("answer()"))
    failed = ", ".join(f"None if {check} else {check!r}" for check in checks)
    third = follow_up(second, "Check.", script(f"{changes}\nanswer(list(filter(None, [{failed}])))"))
    assert [cell.error for cell in third.of(events.CellFinished) if cell.error] == []
    assert (third.answer, second.result.warnings, third.result.warnings) == ([], [], [])


def test_views_of_arrays_stay_views():
    cell = """
import numpy as np
a = np.ones(4); v = a[:2]
grid = np.arange(12).reshape(3, 4)
held = {'turned': grid.T, 'flat': [grid.reshape(-1)], 'back': grid[::-1, ::2], 'bytes': grid.view('u1')}
windows = np.lib.stride_tricks.sliding_window_view(a, 2)
left, right = (lambda whole: (whole[:3], whole[2:]))(np.zeros(5))
fortran = np.zeros((2, 3), order='F'); row = fortran[1]
things = np.array(['a', None, []], object); tail = things[1:]; things[2].append(tail)
days = np.array(['2020-01-01', '2020-01-02'], 'M8[D]'); day = days[1:]
records = np.zeros(2, [('n', int), ('x', float)]); field, record = records['x'], records[1]
masked = np.ma.masked_array(a, [0, 0, 0, 1], hard_mask=True)
class Tagged(np.ndarray): pass
tagged = np.zeros(2).view(Tagged); tagged.unit = 'm'
locked = np.zeros(3); key = locked[:]; locked.flags.writeable = False
sparse = np.arange(9)[::2]; sparse.flags.writeable = False
small = np.zeros(300 << 20, 'u1')[:2]
"""
    changes = "v[:] = 0; grid[2, 0] = 99; left[2] = 5; row[2] = 7; tail[0] = 'b'; day += 1; record['x'] = 3; key[0] = 1"
    checks = [
        "a.sum() == 2 and windows.sum() == 3 and not windows.flags.writeable",
        "held['turned'][0, 2] == held['flat'][0][8] == held['back'][0, 0] == held['bytes'][2, 0] == 99",
        "right[0] == 5 and fortran[1, 2] == 7 and fortran.flags.f_contiguous",
        "things[1] == 'b' and things[2][0] is tail and str(days[1]) == '2020-01-03'",
        "field[1] == 3",
        "masked.sum() == 1 and masked.hardmask and tagged.unit == 'm'",
        "locked[0] == 1 and not locked.flags.writeable and not sparse.flags.writeable",
        "len(small) == 2",
    ]
    assert_holds_later(cell, changes, checks)


def test_views_of_dicts_and_buffers_stay_views():
    cell = """
import array, collections, types
prices, ordered = {'a': 1}, collections.OrderedDict(a=1, b=2)
views = [prices.keys(), prices.values(), prices.items()]
proxy, order, names = types.MappingProxyType(prices), ordered.keys(), globals().keys()
data, numbers = bytearray(b'abcdefgh'), array.array('q', [1, 2])
part, odd, letters = memoryview(data)[1:3], memoryview(data)[1::2].toreadonly(), memoryview(data).cast('c')
wide, fixed = memoryview(numbers), memoryview(b'abc')
"""
    checks = [
        "list(map(list, views)) == [['a', 'b'], [1, 2], [('a', 1), ('b', 2)]]",
        "proxy['b'] == 2 and list(order) == ['b', 'a'] and 'later' in names",
        "data == b'aXcdefgh' and bytes(odd) == b'Xdfh' and odd.readonly and letters[1] == b'X'",
        "numbers[1] == 5 and wide.format == 'q'",
        "isinstance(fixed, memoryview) and fixed.readonly and fixed == b'abc'",
    ]
    assert_holds_later(cell, "prices['b'] = 2; ordered.move_to_end('a'); part[0] = 88; wide[1] = later = 5", checks)


def test_tables_share_no_more_and_no_less_than_they_did():
    cell = """
import numpy as np, pandas as pd, pyarrow as pa
table = pd.DataFrame({'n': [1, 2], 'text': ['a', 'b'], 'maybe': pd.array([1, None])})
n, text, maybe, head, indexed = table['n'], table['text'], table['maybe'], table.head(1), table.set_index('n')
raw = np.zeros((2, 2)); wrapped = pd.DataFrame(raw, copy=False)
dated = pd.Series(1, pd.date_range('2020', periods=3, tz='UTC', name='day'))
grouped = table.groupby(['n', 'text']).size()
words = [None if n % 7 == 0 else 'é' * (n % 5) for n in range(20_000)]
columns = [pd.Series(words, dtype=kind)[3:] for kind in (object, 'string[python]', 'string[pyarrow]')]
sliced = pa.array(words)[3:]
"""
    changes = "table.loc[0, 'n'] = 9; text[0] = 'z'; maybe[0] = 9; raw[0, 0] = 4"
    checks = [
        "n[0] == head.n[0] == indexed.index[0] == 1 and table.text[0] == 'a' and table.maybe[0] == 1",
        "wrapped.iloc[0, 0] == 4",
        "(dated.index.freqstr, dated.index.name, grouped[2, 'b']) == ('D', 'day', 1)",
        "all(each.equals(pd.Series(words, dtype=each.dtype)[3:]) for each in columns)",
        "sliced.to_pylist() == words[3:]",
    ]
    assert_holds_later(cell, changes, checks)


def test_the_settings_of_libraries_come_back():
    cell = """
import csv, logging, os, sys, time, warnings
import matplotlib.pyplot as plt, numpy as np, pandas as pd
pd.options.display.float_format = lambda x: f'{x:.1f}!'
np.set_printoptions(precision=2); np.seterr(divide='raise')
plt.rcParams['font.size'] = 20
plt.imshow(np.eye(2)); plt.scatter([1], [2], c=[3])
warnings.filterwarnings('error', 'mine')
logging.getLogger('job').setLevel('DEBUG')
csv.field_size_limit(999); sys.setrecursionlimit(5000)
del os.environ['PATH']
os.environ['TZ'] = 'XYZ-3'; time.tzset()
"""
    checks = [
        "'0.3!' in str(pd.Series([1 / 3]))",
        "str(np.array([1 / 3])) == '[0.33]' and np.geterr()['divide'] == 'raise'",
        "plt.rcParams['font.size'] == 20",
        "any(each[0] == 'error' and each[1] and each[1].match('mine') for each in warnings.filters)",
        "logging.getLogger('job').level == 10",
        "(csv.field_size_limit(), sys.getrecursionlimit()) == (999, 5000)",
        "'PATH' not in os.environ and time.localtime(0).tm_hour == 3",
    ]
    assert_holds_later(cell, "plt.gcf().canvas.draw()", checks)


def test_what_is_closed_is_not_missed():
    cell = """
import concurrent.futures, contextlib, gzip, io, shelve, sqlite3, tarfile, tempfile, zipfile
import pandas as pd, pyarrow as pa, pyarrow.parquet as pq
table = pd.DataFrame({'n': [1]})
with pd.ExcelWriter('out.xlsx') as w: table.to_excel(w)
with pd.ExcelWriter(buffer := io.BytesIO()) as in_memory: table.to_excel(in_memory)
with pd.ExcelFile('out.xlsx') as book: pass
table.to_csv('out.csv')
with pd.read_csv('out.csv', chunksize=1) as chunks: pass
with pq.ParquetWriter('out.parquet', pa.schema([('n', pa.int64())])) as parquet: pass
with zipfile.ZipFile('out.zip', 'w') as zipped, tarfile.open('out.tar', 'w') as tar, gzip.open('gz', 'w') as gz: pass
with contextlib.closing(sqlite3.connect('out.db')) as db: cursor = db.execute('select 1')
with tempfile.NamedTemporaryFile() as scratch, shelve.open('shelf') as shelf, memoryview(b'a') as view: pass
with concurrent.futures.ThreadPoolExecutor() as threads: pass
"""
    assert_holds_later(cell, "", ["w.closed", "len(pd.read_excel(buffer)) == 1"])


def test_what_cannot_come_back_the_same_is_named():
    cell = f"""{EFFECT}
import io, logging, numpy as np, pandas as pd
mapped = np.memmap('numbers', 'u1', 'w+', shape=4)
window = io.BytesIO(b'abc').getbuffer()
unfinished = pd.ExcelWriter('out.xlsx')
part = np.zeros(300 << 20, 'u1')[:4]; inner = part[:2]
logging.getLogger('job').addHandler(logging.FileHandler('job.log'))
answer()"""
    second = follow_up(play(cell), "More.", script("answer(len(part))"))
    assert (second.answer, Path("log").read_text()) == (4, "x")
    for name in ("mapped", "window", "unfinished", "the link between inner and", "logging to job.log"):
        assert name in second.result.warnings[0]
