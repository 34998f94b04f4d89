"""A figure: in the terminal's own graphics if it has any, or in block characters."""

import base64
import fcntl
import io
import struct
import sys
import termios
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from PIL import Image
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.app import App
from textual.strip import Strip
from textual.widget import Widget

from .pane import strip_of

Pixel = tuple[int, int, int]

_QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
"""By the pixels in the foreground: 1 and 2 are the upper ones, 4 and 8 the lower."""


def sharp_picture(app: App[Any], png: str) -> Widget | None:
    """By Sixel or Kitty's protocol, if the terminal has either."""
    if app.is_headless or not _has_pixels() or not (image := _decoded(png)):
        return None
    # On import, the library asks the terminal what it can do, and the app must not take the reply for keys.
    with nullcontext() if "textual_image.widget" in sys.modules else app.suspend():
        from textual_image import renderable, widget
    is_sharp = renderable.Image in (renderable.SixelImage, renderable.TGPImage)
    return widget.Image(image, id="picture") if is_sharp else None


def _has_pixels() -> bool:
    return all(struct.unpack("4H", fcntl.ioctl(1, termios.TIOCGWINSZ, bytes(8))))


def _decoded(png: str) -> Image.Image | None:
    try:
        with Image.open(io.BytesIO(base64.b64decode(png)), formats=["PNG"]) as given:
            return Image.alpha_composite(Image.new("RGBA", given.size, "white"), given.convert("RGBA")).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None


def picture_lines(png: str, width: int, height: int) -> list[Strip]:
    """As large as fits. A character has four pixels in two colours, and is about twice as high as it is wide."""
    if not (image := _decoded(png)):
        return [strip_of(Text("(a figure that cannot be read)", "yellow"))]
    scale = min(width / image.width, 2 * height / image.height, 1)
    columns, rows = max(round(image.width * scale), 1), max(round(image.height * scale / 2), 1)
    data = image.resize((2 * columns, 2 * rows), Image.Resampling.HAMMING).tobytes()
    pixels = list(zip(data[::3], data[1::3], data[2::3], strict=True))

    def four(x: int, y: int) -> list[Pixel]:
        upper, lower = 4 * columns * y + 2 * x, 4 * columns * y + 2 * x + 2 * columns
        return pixels[upper : upper + 2] + pixels[lower : lower + 2]

    return [Strip(_character(four(x, y)) for x in range(columns)).simplify() for y in range(rows)]


def _character(pixels: list[Pixel]) -> Segment:
    """The pixels are split in two along the channel in which they differ most."""
    channel = max(zip(*pixels, strict=True), key=lambda values: max(values) - min(values))
    are_front = [2 * value < max(channel) + min(channel) for value in channel]
    front = [pixel for pixel, is_front in zip(pixels, are_front, strict=True) if is_front]
    back = [pixel for pixel, is_front in zip(pixels, are_front, strict=True) if not is_front]
    shape = _QUADRANTS[sum(is_front << place for place, is_front in enumerate(are_front))]
    return Segment(shape, Style.from_color(_mean(front or back), _mean(back)))


def _mean(pixels: Sequence[Pixel]) -> Color:
    return Color.from_rgb(*(sum(channel) / len(pixels) for channel in zip(*pixels, strict=True)))
