"""Keeping credentials out of what a service or its client says back to us."""

import base64
import os
import re
from collections.abc import Iterable
from urllib.parse import parse_qsl, unquote, urlsplit

from repl_plan._util.text import one_line, printable
from repl_plan.models.providers import ambient_headers

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_SHORTEST_SECRET = 6  # Hiding a placeholder key such as "x" would garble every message.
_URL_PRIVATE_PARTS = re.compile(r"(?P<scheme>https?://)(?:[^\s/]*@)?(?P<place>[^\s?#'\"]*)(?:[?#][^\s'\"]*)?")
_KEY_SHAPED = re.compile(r"\bsk-[\w*-]{8,}")  # OpenAI quotes a wrong key with only its middle masked.


def safe_line(text: str, secrets: Iterable[str] = ()) -> str:
    """One short line without these secrets, the environment's, or the private parts of any URL."""
    text = _URL_PRIVATE_PARTS.sub(r"\g<scheme>\g<place>", text)
    for secret in sorted({*secrets, *_environment_secrets()}, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[hidden]")
    return printable(one_line(_KEY_SHAPED.sub("[hidden]", text), 400))


def url_secrets(url: str) -> list[str]:
    """The credentials in a URL, in each form that a server might repeat."""
    parts = urlsplit(url)
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    basic_auth = base64.b64encode(f"{user}:{password}".encode()).decode()
    return [user, password, basic_auth, *(value for _, value in parse_qsl(parts.query))]


def _environment_secrets() -> list[str]:
    values = [value for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    for variable in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        values += [word for value in ambient_headers(variable).values() for word in value.split()]
    return [value.strip() for value in values]
