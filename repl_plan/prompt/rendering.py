"""The prompt templates."""

from functools import cache
from pathlib import Path

import jinja2

from repl_plan.text import clip


def render(template: str, **values: object) -> str:
    return _templates().get_template(f"{template}.jinja").render(values).strip()


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters["clip"] = clip
    return templates
