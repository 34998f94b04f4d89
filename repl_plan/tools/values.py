"""A tool's result on its way to the journal and the kernel."""

import base64
import io
from typing import Any

from repl_plan.kernel.protocol import IMAGE_KEY


def to_json(value: Any) -> Any:
    from pydantic_core import to_jsonable_python

    return to_jsonable_python(value, fallback=_plainer)


def _plainer(value: Any) -> Any:
    """The `repr` of an array or a table would leave most of it out."""
    if type(value).__module__.startswith("PIL.") and hasattr(value, "thumbnail"):
        value.convert("RGBA").save(png := io.BytesIO(), "PNG")
        return {IMAGE_KEY: base64.b64encode(png.getvalue()).decode()}
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        return value.to_dict(orient="records")
    return repr(value)
