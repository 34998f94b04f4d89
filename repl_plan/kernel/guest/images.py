"""Pictures among a call's arguments, a cell's values and a tool's results. They leave the kernel as bytes."""

import base64
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from repl_plan.kernel.protocol import IMAGE_KEY, IMAGE_SUFFIXES

_LONGEST_SIDE = 1_568
"""Providers scale anything larger down."""
_SIGNATURES = b"\x89PNG\r\n", b"\xff\xd8\xff"
_MOST_VALUES = 1_000


def is_picture(value: Any) -> bool:
    return type(value).__module__.startswith("PIL.") and hasattr(value, "thumbnail")


def images_in(values: list[Any]) -> Iterator[Any]:
    """Pictures, and the bytes or the `Path` of one, also inside lists and dicts."""
    pending = list(values)
    for value in islice(pending, _MOST_VALUES):
        is_file = isinstance(value, Path) and value.suffix.lower() in IMAGE_SUFFIXES
        if is_file or is_picture(value) or (type(value) is bytes and value.startswith(_SIGNATURES)):
            yield value
        elif type(value) in (list, tuple, dict) and len(pending) < _MOST_VALUES:
            pending += islice(value.values() if type(value) is dict else value, _MOST_VALUES)


def encoded(image: Any, *, as_png: bool = False) -> tuple[str, str] | None:
    """Its media type and its base64, or None if it cannot be read."""
    from PIL import Image, ImageOps

    with suppress(Exception):
        picture: Any = image if is_picture(image) else Image.open(io.BytesIO(image) if type(image) is bytes else image)
        form = "JPEG" if picture.format == "JPEG" and not as_png else "PNG"
        if picture.mode.startswith(("I", "F")):  # Converting would turn all above 255 white.
            low, high = (picture := picture.convert("F")).getextrema()
            picture = picture.point(lambda value: (value - low) * (255 / ((high - low) or 1)))
        upright = ImageOps.exif_transpose(picture).convert("RGBA" if picture.has_transparency_data else "RGB")
        upright.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        upright.save(buffer := io.BytesIO(), form)
        return f"image/{form.lower()}", base64.b64encode(buffer.getvalue()).decode()
    return None


def with_pictures(result: Any) -> Any:
    """A tool's result, in which each image is a picture again."""
    if isinstance(result, dict) and result.keys() == {IMAGE_KEY}:
        from PIL import Image

        try:
            return Image.open(io.BytesIO(base64.b64decode(result[IMAGE_KEY])))
        except (OSError, ValueError):  # Such as an SVG.
            return "<image>"
    if isinstance(result, dict):
        return {key: with_pictures(value) for key, value in result.items()}
    return list(map(with_pictures, result)) if isinstance(result, list) else result
