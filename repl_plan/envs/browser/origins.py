"""Where the browser may go."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from repl_plan._util.text import one_line
from repl_plan.errors import UsageError

_PORTS = {"http": 80, "https": 443}

Origin = tuple[str, str, int]


class Origins:
    """The schemes, hosts and ports that the browser may reach."""

    def __init__(self, urls: Iterable[str]) -> None:
        """`*` allows the whole web. Nothing allows a local file."""
        urls = list(urls)
        self._any = "*" in urls
        self._allowed: set[Origin] = set()
        for url in (url for url in urls if url != "*"):
            if (origin := _origin(url)) is None:
                raise UsageError(f"the browser opens http:// and https:// addresses, not {one_line(url)!r}")
            self._allowed.add(origin)

    def allow(self, url: str) -> bool:
        origin = _origin(url)
        return origin is not None and (self._any or origin in self._allowed)

    def chromium_flags(self) -> list[str]:
        """Routing a page's requests misses redirects and sockets, so other hosts and ports do not resolve at all."""
        if self._any:
            return []
        addresses = sorted(f"[{host}]:{port}" if ":" in host else f"{host}:{port}" for _, host, port in self._allowed)
        rules = [*(f"MAP {address} {address}" for address in addresses), "MAP * ~NOTFOUND"]
        return [f"--host-resolver-rules={', '.join(rules)}", "--no-proxy-server"]


def _origin(url: str) -> Origin | None:
    try:
        parts = urlsplit(url.replace("\\", "/"))  # As browsers read it.
        host = (parts.hostname or "").encode("idna").decode()
        is_plain = host and not set(host) & set(" ,*?")  # These mean something in a resolver's rule.
        return (parts.scheme, host, parts.port or _PORTS[parts.scheme]) if is_plain and parts.scheme in _PORTS else None
    except ValueError:
        return None
