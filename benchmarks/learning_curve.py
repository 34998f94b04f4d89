"""Plot an evaluation episode by episode: `python benchmarks/learning_curve.py RESULTS.jsonl OUT.svg`."""

import json
import sys
from pathlib import Path

from repl_plan.evaluate.report import calls_plot
from repl_plan.evaluate.results import Outcome

if __name__ == "__main__":
    _, *rows = Path(sys.argv[1]).read_text().splitlines()
    Path(sys.argv[2]).write_text(calls_plot([Outcome.from_json(json.loads(row)) for row in rows]))
