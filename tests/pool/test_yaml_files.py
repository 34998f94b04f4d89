from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from repl_plan import UsageError
from repl_plan.events import Action
from repl_plan.pool.recording import Recording, Skill
from repl_plan.pool.yaml_files import dump_recordings, read_recordings
from repl_plan.prompt.history import Call, Cell

GOOD = "version: 1\nid: a\ncalls:\n- repl: main\n  description: Café.\n  cells:\n  - code: |\n      x = 1\n"

texts = st.text() | st.text("a \n\r\t#:-'\"\0\x85\u2028\ufeff") | st.sampled_from(["no", "1e3", "2024-01-01", "~", "="])
plain = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | texts
answers = st.recursive(plain, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=4)


def read(data):
    Path("pool.yaml").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_recordings(Path("pool.yaml"))


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(texts, texts, answers)
def test_a_round_trip_changes_nothing(code, text, answer):
    cell = Cell(code=code, output=text, actions=[Action(number=1, action=code, observation=text)])
    call = Call(repl="main", description=text, cells=[cell], answer=answer)
    recordings = [Recording(id="a", skills=[Skill(name="f", code=code)]), Recording(id="b", calls=[call])]
    assert read(dump_recordings(recordings)) == recordings


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(encoding):
    assert read(GOOD.replace("\n", "\r\n").encode(encoding)) == read(GOOD)


def test_a_date_stays_text():
    assert read(GOOD + "  answer: 2024-13-45\n")[0].calls[0].answer == "2024-13-45"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("", 1),
        ("just words", 1),
        ("version: 3\nid: a", 1),
        ("version: 1\nid: a#1", 2),
        (GOOD + "\tanswer: 1", 9),
        (GOOD + "  anwser: 1", 9),
        (GOOD + "  answer: \x01", 9),
        (GOOD + "  answer: !!int five", 9),
        (GOOD + "  answer: !!set {a}", 9),
        (GOOD + "  answer: &loop [*loop]", 9),
        (GOOD + "  answer: !!python/name:len", 9),
        (GOOD + "  - output: no code", 9),
        (GOOD + "---\n" + GOOD, 11),
        (GOOD + "---\nversion: 1\nid: b\nverified: maybe", 12),
    ],
)
def test_a_malformed_file_names_its_line(text, line):
    with pytest.raises(UsageError, match=f"pool.yaml, line {line}: .+$"):
        read(text)
