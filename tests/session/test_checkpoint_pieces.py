"""A large variable is stored in pieces, and a small change adds few."""

import pytest

from tests.replay.support import folder, follow_up, fork, script
from tests.support import cli, play

EFFECT = "open('log', 'a').close()"
NUMBERS = f"import numpy as np\n{EFFECT}\nbig, small = np.arange(500_000), 1"
TABLE = """
import numpy as np, pandas as pd
n = np.arange(300_000)
texts = {{'note': [f'note {{i}}' for i in n], 'city': [['Rome', 'Bergen', 'Ulm'][i % 3] for i in n]}}
table = pd.DataFrame(texts, dtype={kind}).assign(n=n, cycle=n % 997, x=np.sqrt(n))
del n, texts
answer()
"""


def pieces(played):
    return sorted(folder(played).glob("checkpoints/*"), key=lambda file: file.stat().st_size)


def size(played):
    return sum(file.stat().st_size for file in pieces(played))


@pytest.mark.parametrize("kind", ["object", "'string[pyarrow]'"])
def test_a_changed_value_adds_little(kind):
    first = play(TABLE.format(kind=kind))
    second = follow_up(first, "More.", script("table.loc[0, 'note'] = 'a much longer note'\nanswer()"))
    third = follow_up(second, "More.", script("table.loc[9, 'x'] = -1\nanswer(table.note[:2].tolist())"))
    assert (third.answer, third.result.warnings) == (["a much longer note", "note 1"], [])
    assert max(size(second), size(third)) < size(first) / 6


def test_a_damaged_piece_costs_only_its_variable_and_is_not_trusted_again():
    first = play(f"{NUMBERS}\nanswer()")
    pieces(first)[-1].write_bytes(b"garbage")
    second = follow_up(first, "More.", script("big = np.arange(500_000)\nanswer(small)"))
    assert second.answer == 1
    assert second.result.warnings == ["the checkpoint of cell main:1 is damaged", "these could not be restored: big"]
    third = follow_up(second, "More.", script("answer(int(big[-1]))"))
    assert (third.answer, third.result.warnings) == (499_999, [])


def test_a_fork_has_the_pieces_of_earlier_runs():
    first = play(f"{NUMBERS}\nanswer()")
    second = follow_up(first, "More.", script(f"{EFFECT}\nbig[0] = 7", "answer()"))
    forked = fork(second, "3", script(), code="answer()")
    cli("runs", "remove", second.result.run)
    cli("runs", "remove", first.result.run)
    last = follow_up(forked, "More.", script("answer(big[[0, -1]].tolist())"))
    assert (last.answer, last.result.warnings) == ([7, 499_999], [])
