def test_output_goes_to_the_repl_that_wrote_it(run):
    case = run(
        "import os\nprint('a', end='')\nspeak()\nos.write(2, b'c')\nprint()",
        speak="import os\nos.system('printf b')\nanswer()",
    )
    assert case.outputs[0] == "ac\n"
    assert case.child_calls[0].cells[0].output == "b"


def test_a_redirection_does_not_reach_a_child(run):
    code = """
import contextlib, io
with contextlib.redirect_stdout(io.StringIO()) as kept:
    speak()
    print('mine')
answer(kept.getvalue())"""
    case = run(code, speak="print('theirs')\nanswer()")
    assert (case.answer, case.child_calls[0].cells[0].output) == ("mine\n", "theirs\n")


def test_a_forked_process_is_heard(run):
    case = run("import multiprocessing\np = multiprocessing.Process(target=print, args=['hi'])\np.start()\np.join()")
    assert case.outputs[0] == "hi\n"


def test_broken_text_is_escaped(run):
    case = run("import os\nos.write(1, b'\\xff')\nprint('\\ud800')\nanswer('\\ud800')")
    assert (case.outputs, case.answer) == (["\ufffd\\ud800\n"], "\\ud800")


def test_logging_works_across_cells(run):
    case = run("import logging\nlogging.basicConfig(format='%(message)s', force=True)", "logging.warning('hi')")
    assert case.outputs[1] == "hi\n"
