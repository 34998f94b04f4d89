"""The prompt templates."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import yaml

from repl_plan._util.text import clip, counted

_FOLDER = Path(__file__).with_name("templates")


def render(template: str, **values: object) -> str:
    return _templates().get_template(f"{template}.jinja").render(values).strip()


def render_text(template: str, **values: object) -> str:
    return _compiled(template).render(values).strip()


@cache
def data(name: str) -> Any:
    return yaml.safe_load((_FOLDER / f"{name}.yaml").read_bytes())


@cache
def _compiled(template: str) -> jinja2.Template:
    return _templates().from_string(template)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.filters["clip"] = clip
    templates.globals["counted"] = counted
    return templates
