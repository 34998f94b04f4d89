from pathlib import Path

from repl_plan.session.job import Job
from tests.replay.support import follow_up, run, script


def test_a_job_works_in_its_own_folder_and_a_follow_up_stays_there(tmp_path):
    (folder := tmp_path / "elsewhere").mkdir()
    model = script("open('note', 'w').write('hello')", "answer(1)")
    first = run(Job(task="Leave a note.", model=model, folder=folder))
    assert first.result.changes == [{"path": "note", "change": "created"}]
    assert (folder / "note").read_text() == "hello" and not Path("note").exists()
    assert follow_up(first, "Read it.", script("answer(open('note').read())")).answer == "hello"
