import pytest
from textual import events
from textual.drivers import linux_driver

from repl_plan_tui.pasting import keep_pastes_whole

TYPED = "a\x1b[200~\x1b[31mfailed\x1b[0m\nat line 3\x1b\n\x1b[201~b"


@pytest.mark.parametrize("cut", range(len("a\x1b[200~"), len(TYPED)))
def test_a_coloured_log_is_one_paste_wherever_a_read_ends(cut, monkeypatch):
    monkeypatch.setattr(linux_driver, "XTermParser", linux_driver.XTermParser)
    keep_pastes_whole()
    parser = linux_driver.XTermParser()
    heard = [each for piece in (TYPED[:cut], TYPED[cut:]) for each in parser.feed(piece)]
    said = [each.text if isinstance(each, events.Paste) else each.key for each in heard]
    assert said == ["a", "failed\nat line 3\n", "b"]
