"""Solving a job with scripted cells, and saving it."""

from pathlib import Path

import repl_plan
from repl_plan import ScriptModel
from tests.support import cell, replies


def orders(*rows, header="city,euros,status"):
    return "\n".join([header, *rows]) + "\n"


WEEK_1 = orders("Lyon,10,paid", "Graz,20,paid", "Lyon,500,cancelled")
WEEK_2 = orders("Lyon,15,paid", "Graz,25,paid", "Graz,300,cancelled")
READ = "import io\nimport pandas as pd\ntable = pd.read_csv(io.StringIO(orders))"


def solved(*cells, task="Total the orders.", children=None, **options):
    result = repl_plan.solve(task, model=ScriptModel(replies(cells, **children or {})), **options)
    assert result.status == "finished", result.error
    return result.run


def author(*files):
    """A model that writes these recipes in turn."""
    return ScriptModel({"recipe": list(map(cell, files))})


def saved(run, *files):
    repl_plan.save(run, "weekly.py", model=author(*files))
    return Path("weekly.py").read_text()


def rerun(model=None, tools=(), **inputs):
    return repl_plan.run("weekly.py", inputs=inputs, model=model, tools=tools)
