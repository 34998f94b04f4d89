"""An image file as an input. Stored inputs name `open_image`, so it stays here."""

import io
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class ImageFile:
    """Unpickles as a picture, so that only the sandboxed kernel parses the file."""

    name: str
    content: bytes

    def __reduce__(self) -> Any:
        return open_image, (self.name, self.content)


def open_image(name: str, content: bytes) -> Any:
    from PIL import Image

    try:
        (picture := Image.open(io.BytesIO(content))).load()
    except Exception:
        raise ValueError(f"{name} is damaged, too large, or no image") from None
    return picture
