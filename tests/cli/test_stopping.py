import json
import signal
from pathlib import Path

import pytest

from tests.support import cli, is_gone, script_file, start_cli, wait_until

LEAVE_A_PROCESS = """
import json, os, subprocess, tempfile, time
sleeper = subprocess.Popen(['sleep', '600'])
with open('partial', 'w') as file:
    json.dump([os.getpid(), sleeper.pid, os.path.dirname(tempfile.gettempdir())], file)
os.rename('partial', 'started')
"""


def wait_for_cell(process):
    wait_until(lambda: Path("started").exists() or process.poll() is not None)
    assert Path("started").exists(), "the command ended before its cell ran"


@pytest.mark.parametrize(
    ("stop", "code", "status"),
    [(None, 0, "finished"), (signal.SIGINT, 130, "interrupted"), (signal.SIGKILL, -9, "killed")],
)
@pytest.mark.usefixtures("programs")
def test_nothing_outlives_the_run(stop, code, status):
    model = script_file([LEAVE_A_PROCESS + ("time.sleep(600)" if stop else "answer()")])
    with start_cli("solve", "Go.", "--model", model) as process:
        wait_for_cell(process)
        if stop:
            process.send_signal(stop)
    kernel, sleeper, folder = json.loads(Path("started").read_text())
    wait_until(lambda: is_gone(kernel) and is_gone(sleeper) and not Path(folder).exists())
    assert process.returncode == code
    assert json.loads(cli("runs", "--json").stdout)[0]["status"] == status


def test_ctrl_c_stops_the_model_calls():
    work = "import time\nif get_args() == 3:\n    open('started', 'w')\n    time.sleep(600)\nanswer()"
    main = "for n in range(100):\n    try:\n        work(n)\n    except:\n        pass"
    with start_cli("solve", "Go.", "--model", script_file(main, work=work), "--json") as process:
        wait_for_cell(process)
        process.send_signal(signal.SIGINT)
        result = json.load(process.stdout)
    assert (process.returncode, result["status"], result["model_calls"]) == (130, "interrupted", 6)
