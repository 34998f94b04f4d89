"""`%%solve` in a real IPython kernel."""

import sys
from pathlib import Path

import pytest
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

from tests.support import script_file


class ThisPython(KernelManager):
    kernel_spec = KernelSpec(argv=[sys.executable, "-m", "ipykernel", "-f", "{connection_file}"], language="python")


@pytest.fixture
def execute(tmp_path, monkeypatch):
    """Runs a notebook cell, and returns all that it showed."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    manager = ThisPython()
    manager.start_kernel()
    client = manager.client()
    client.start_channels()

    def execute(code):
        messages = []
        client.execute_interactive(code, output_hook=lambda message: messages.append(message["content"]), timeout=150)
        return "".join(each.get("text") or str(each.get("data") or each.get("traceback") or "") for each in messages)

    try:
        client.wait_for_ready(timeout=120)
        assert execute("%load_ext repl_plan") == ""
        yield execute
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_notebook_variables_go_in_and_the_answer_comes_out(execute):
    model = script_file("answer({name: sum(globals()[name]) for name in ('prix', 'other') if name in globals()})")
    execute("import math\nprix, other = [1, 2], [5]")

    shown = execute(f"%%solve --into total --model {model}\nAdd up prix, with math.")
    assert "main: Add up prix" in shown and "finished" in shown
    assert execute("print(total)") == "{'prix': 3}\n"

    Path("mes outils.py").write_text("def double(n):\n    return n * 2")
    code = "import matplotlib.pyplot as plt\nplt.plot(other)\nanswer([double(other[0]), 'prix' in globals()])"
    shown = execute(f"%%solve other --tools 'mes outils.py' --model {script_file(code)}\nNot prix.")
    assert "'text/plain': '[10, False]'" in shown and "image/png" in shown

    for line, said in [
        ("missing", "no variable 'missing'"),
        ("--max-calls many", "--max-calls"),
        ("--model 'open", "quotation"),
        ("--confirm", "terminal"),
        (f"--model {model} --max-calls 0", "ended as limit"),
    ]:
        last_line = execute(f"%%solve {line}\nGo.").splitlines()[-1]
        assert last_line.startswith("UsageError: ") and said in last_line
