from typing import Any

from repl_plan.chat import Message, Request


def request(text: str = "Hello", *, repl: str = "main", **settings: Any) -> Request:
    return Request([Message("user", text)], repl, **settings)
