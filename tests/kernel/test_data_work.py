import base64
import zipfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest

import repl_plan
from repl_plan import events
from repl_plan.session import job
from tests.support import cli, play, script_file


def test_large_inputs_stay_out_of_the_prompt_and_the_journal(home):
    played = play(
        "answer([measure(text), measure(table), table.n.sum()])",
        children={"measure": "answer(len(get_args()))"},
        inputs={"text": "a line of the log\n" * 300_000, "table": pd.DataFrame({"n": range(100_000), "city": "Graz"})},
    )
    assert played.answer == [5_400_000, 100_000, 4_999_950_000]
    assert "300,000 lines" in played.prompts()[0] and "DataFrame, 100,000 rows" in played.prompts()[0]
    assert max(len(call.arguments) for call in played.record.calls()) < 2_500
    assert (home / "runs" / played.result.run / "journal.jsonl").stat().st_size < 100_000


def test_the_size_limit_is_stated(monkeypatch):
    monkeypatch.setattr(job, "MAX_INPUT_BYTES", 100)
    with pytest.raises(repl_plan.UsageError, match="limit of 1 GiB"):
        play(inputs={"text": "x" * 101})


@pytest.fixture
def wheels(tmp_path, monkeypatch):
    """The only place where pip may look."""
    (folder := tmp_path / "wheels").mkdir()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    return folder


def build_wheel(folder, value):
    path = folder / "tinykit-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr("tinykit.py", f"VALUE = {value}")
        wheel.writestr("tinykit-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tinykit\nVersion: 1.0\n")
        wheel.writestr("tinykit-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("tinykit-1.0.dist-info/RECORD", "")
    return path


def test_with_installs_once_and_again_for_a_rebuilt_wheel(wheels):
    def run():
        played = play("import tinykit\nanswer(tinykit.VALUE)", packages=[str(wheel)])
        return played.answer, any("installing" in notice.text for notice in played.of(events.Notice))

    wheel = build_wheel(wheels, 1)
    assert [run(), run()] == [(1, True), (1, False)]
    build_wheel(wheels, 2)
    assert run() == (2, True)


def test_a_package_that_cannot_be_had_is_one_line(wheels):
    done = cli("solve", "Go.", "--with", "tinykit", "--model", script_file([]))
    assert done.returncode == 2
    assert "--with tinykit: ERROR: No matching distribution" in done.stderr.splitlines()[-1]
    assert not list((wheels.parent / "cache").glob("repl-plan/packages/*"))


def test_a_missing_import_names_the_flag():
    assert "--with tinykit" in play("import tinykit.parts", "answer()").cells()[0].error


def test_figures_are_saved_and_exported(home):
    figures_from = {
        "import matplotlib.pyplot as plt\nplt.rc('figure', figsize=(2, 1))\nplt.plot([1, 2])": 1,
        "unchanged = True": 0,
        "plt.title('edited')\nplt.savefig('chart.png')\nplt.close()": 1,
        "plt.plot([2, 1])\nplt.show()": 1,
        "plt.title('$x^$')": 0,
        "unharmed = True": 0,
        "import matplotlib\nplt.close()\nmatplotlib.use('Agg')\nplt.plot([3, 1])\nplt.close()": 1,
        "for n in (1, 2):\n    plt.bar([0], [n])\n    plt.savefig(f'{n}.png')\n    plt.clf()": 2,
        "plt.plot([5, 1])\nanswer()": 1,
    }
    played = play(*figures_from)
    finished = played.of(events.CellFinished)
    assert [(len(cell.figures), cell.error) for cell in finished] == [(count, None) for count in figures_from.values()]
    assert "cannot be drawn" in finished[4].output and not finished[5].output
    assert [mark.what for mark in played.of(events.Marked)] == ["wrote chart.png", "wrote 1.png", "wrote 2.png"]

    assert cli("export", played.result.run, "-o", "run.ipynb").returncode == 0
    outputs = [output for cell in nbformat.read("run.ipynb", 4).cells for output in cell.get("outputs", ())]
    exported = [
        base64.b64decode(output.data["image/png"]) for output in outputs if output.output_type == "display_data"
    ]
    saved = [path.read_bytes() for path in sorted((home / "runs" / played.result.run / "figures").iterdir())]
    assert exported == saved and len(saved) == 7
    assert all(image.startswith(b"\x89PNG") for image in (*saved, Path("chart.png").read_bytes()))
