"""What twenty small changes to a 200 MB table add to its checkpoints: `python benchmarks/checkpoints.py`.

Every turn is a `--continue` in a new process, with a scripted model.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

TURNS = 20
TABLE = """
import numpy as np, pandas as pd
rows, random = {rows}, np.random.default_rng(0)
table = pd.DataFrame({{
    'note': pd.Series([f'order {{n}} of customer {{n * 7919 % 100_003}}' for n in range(rows)], dtype={kind}),
    'city': pd.Series([f'city{{n % 60}}' for n in range(rows)], dtype={kind}),
    'id': np.arange(rows), 'week': np.arange(rows) % 52, 'price': random.random(rows), 'tax': random.random(rows),
}})
"""
CHANGE_TABLE = """
row, column = {turn} * 7919 % rows, ['note', 'price', 'city', 'week'][{turn} % 4]
table.loc[row, column] = 'changed' + '!' * {turn} if column in ('note', 'city') else -{turn}
"""
CASES = {
    "table": (TABLE.format(rows=2_350_000, kind="'string[pyarrow]'"), CHANGE_TABLE),
    "objects": (TABLE.format(rows=2_700_000, kind="object"), CHANGE_TABLE),
    "array": (
        "import numpy as np\ntable = np.random.default_rng(0).random((2_500_000, 10))",
        "table[{turn} * 100_003 % len(table), 3] = {turn}",
    ),
}


def solve(folder: Path, code: str, *flags: str) -> tuple[str, float]:
    """The run's id, and its seconds."""
    (folder / "script.json").write_text(json.dumps({"main": [f"```python\n{code}\nanswer(len(table))\n```"]}))
    words = [sys.executable, "-m", "repl_plan", "solve", "Go.", "--model", "script:script.json", "--json", *flags]
    environment = os.environ | {"REPL_PLAN_HOME": str(folder.parent / "home")}
    started = time.perf_counter()
    result = json.loads(subprocess.run(words, capture_output=True, check=True, cwd=folder, env=environment).stdout)
    assert (result["status"], result["warnings"]) == ("finished", []), result
    return result["run"], time.perf_counter() - started


def megabytes(root: Path) -> float:
    return sum(file.stat().st_size for file in root.glob("home/runs/*/checkpoints/*")) / 1e6


def measure(case: str, root: Path) -> None:
    make, change = CASES[case]
    (folder := root / "work").mkdir()
    run, _ = solve(folder, make, "--no-learn")
    first, times = megabytes(root), []
    for turn in range(1, TURNS + 1):
        run, seconds = solve(folder, change.format(turn=turn), "--continue", run)
        times.append(seconds)
    added = megabytes(root) - first
    print(f"{case}: {first:.0f} MB at first, {added:.1f} MB more after {TURNS} turns of {median(times):.1f} s each")


def main() -> None:
    for case in CASES:
        with tempfile.TemporaryDirectory() as root:
            measure(case, Path(root))


if __name__ == "__main__":
    main()
