"""Replies that must not run, or not whole."""

from repl_plan import ScriptModel
from tests.support import cell, solve


def test_prose_is_sent_back():
    played = solve(model=ScriptModel({"main": ["Let me think about this.", cell("answer(1)")]}))
    assert (played.answer, len(played.cells())) == (1, 1)
    assert "Let me think" in played.prompts()[1]


def test_endless_prose_stops():
    result = solve(model=ScriptModel({"main": "Let me think about this."})).result
    assert (result.status, result.model_calls) == ("limit", 12)


def test_invented_output_leaves_the_history():
    inventing = cell("n = 17 * 3\nprint(n)") + "\nOutput: 48\n" + cell("answer(48)")
    played = solve(model=ScriptModel({"main": [inventing, cell("answer(n)")]}))
    own_history = played.prompts()[1].rpartition("n = 17 * 3")[2]
    assert played.answer == 51
    assert "51" in own_history
    assert "48" not in own_history
