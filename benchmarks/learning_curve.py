"""Plot an evaluation episode by episode: `python benchmarks/learning_curve.py RESULTS.jsonl OUT.svg`."""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure


def main(results: str, image: str) -> None:
    _, *rows = Path(results).read_text().splitlines()
    episodes = list(enumerate((json.loads(row)["result"] for row in rows), start=1))
    figure = Figure(figsize=(7, 2.8), layout="constrained")
    axes = figure.subplots()
    for won, label, colour, hatch in ((True, "won", "#2a7ab0", ""), (False, "lost", "#d9822b", "//")):
        if shown := {number: each["model_calls"] for number, each in episodes if bool(each["success"]) == won}:
            axes.bar_label(axes.bar(list(shown), list(shown.values()), color=colour, hatch=hatch, label=label))
    axes.set(xlabel="episode", ylabel="model calls", xticks=[number for number, _ in episodes])
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(image, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
