import shutil

import pytest

from tests.support import play


@pytest.fixture(scope="package")
def recording(tmp_path_factory):
    home = tmp_path_factory.mktemp("recorded")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REPL_PLAN_HOME", str(home))
        cells = ["print('λ\\u2028\\ud800')\n1 / 0", "answer(parallel(shout, words.split()))"]
        children = {"shout": "answer(get_args().upper())"}
        return home, play(*cells, children=children, task="Shout 雪.", inputs={"words": "a b"}, seed=7)


@pytest.fixture
def played(recording):
    return recording[1]


@pytest.fixture
def journal(recording, played, home):
    """The test's own copy of a finished run's journal."""
    shutil.copytree(recording[0], home)
    return home / "runs" / played.result.run / "journal.jsonl"
