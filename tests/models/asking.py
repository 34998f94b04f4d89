from typing import Any

from repl_plan.chat import Image, Message, Request

PICTURE = Image("image/png", "aW1hZ2U=")


def request(text: str = "Hello", *, repl: str = "main", **settings: Any) -> Request:
    return Request([Message("user", text)], repl, **settings)


def conversation(**settings: Any) -> Request:
    """It has a system message, and an image after its first user message."""
    messages = [Message("system", "Rules"), Message("user", "Look"), Message("assistant", "Hm"), Message("user", "Go")]
    return Request(messages, "main", images={1: [PICTURE]}, **settings)
