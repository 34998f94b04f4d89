"""A Chromium that stays within its origins. All of it must run on one thread."""

import os
import shutil
import time
from contextlib import ExitStack, suppress
from typing import Any

from repl_plan._util.importing import import_extra
from repl_plan._util.text import one_line
from repl_plan.envs.browser.origins import Origins
from repl_plan.errors import UsageError

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_ACTION_MS = 3_000
_LOAD_MS = 30_000
_SETTLE_SECONDS = 3
_QUIET_MS = 60


class Window:
    """A Chromium process and its tabs."""

    def __init__(self, origins: Origins, executable: str | None) -> None:
        self._playwright = import_extra("playwright.sync_api", extra="browser")
        self.Error: type[Exception] = self._playwright.Error
        self.refused: list[str] = []
        """Addresses outside the origins that a page tried to show."""
        self.notices: list[str] = []
        """What happened that no page shows."""
        self._origins = origins
        self._executable = next(filter(None, map(shutil.which, [executable] if executable else _NAMES)), None)
        if self._executable is None:
            raise UsageError(
                f"found no {executable or 'Chromium'} on PATH: install it, as with `apt install chromium`, "
                "or name it with --env-option chromium=PATH"
            )
        self._cleanup = ExitStack()
        self._pending: set[Any] = set()

    def open(self, url: str) -> None:
        """In a new browser, with no cookies or history."""
        self.close()
        chromium = self._cleanup.enter_context(self._playwright.sync_playwright()).chromium
        try:
            browser = chromium.launch(
                executable_path=self._executable,
                args=[*_FLAGS, *self._origins.chromium_flags()],
                chromium_sandbox=os.geteuid() != 0,  # As root, Chromium does not start with it.
            )
            self._cleanup.callback(browser.close)
            self._context = browser.new_context(accept_downloads=False, service_workers="block")
            self._watch(self._context)
            self._context.new_page().goto(url)
            self.settle()
        except self.Error as error:
            hint = f"; it leads to {self.refused[0]}, so start there" if self.refused else ""
            raise UsageError(f"cannot open {url}: {first_line(error)}{hint}") from None

    @property
    def page(self) -> Any:
        """The newest tab."""
        return self._context.pages[-1]

    def settle(self) -> None:
        """Wait for what an action set off, and step back from a page that did not load."""
        deadline = time.monotonic() + _SETTLE_SECONDS
        with suppress(self.Error):  # A tab may close, or never finish loading.
            self.page.wait_for_timeout(_QUIET_MS)
            while self._pending and time.monotonic() < deadline:
                self.page.wait_for_timeout(_QUIET_MS)
            self._pending.clear()
            # A request ends before its page, or its error page, takes the tab. Chromium holds a query until it has.
            self.page.locator(":root").wait_for(state="attached", timeout=_LOAD_MS)
            self.page.wait_for_load_state("domcontentloaded")
        if not self._origins.allow(self.page.url):
            self._leave_page()

    def click(self, element: Any) -> None:
        opens_tab, tab = element.evaluate("element => !!element.closest('a[target=_blank]')"), self.page
        element.click(no_wait_after=True)
        if opens_tab:
            self._await_tab_after(tab)

    def go_back(self) -> bool:
        """From a tab's first page, that closes the tab. False if there is nowhere to go."""
        session = self._context.new_cdp_session(self.page)
        history = session.send("Page.getNavigationHistory")
        session.detach()
        if any(self._origins.allow(entry["url"]) for entry in history["entries"][: history["currentIndex"]]):
            self.page.go_back()
        elif len(self._context.pages) > 1:
            self.page.close()
        else:
            return False
        return True

    def close(self) -> None:
        self._cleanup.close()

    def _await_tab_after(self, tab: Any) -> None:
        """A tab appears a moment after its server answers, and never if its link was refused."""
        limit, deadline = time.monotonic() + _LOAD_MS / 1000, time.monotonic() + _SETTLE_SECONDS
        while self.page is tab and time.monotonic() < min(deadline, limit):
            if any(request.is_navigation_request() for request in self._pending):
                deadline = time.monotonic() + _SETTLE_SECONDS
            tab.wait_for_timeout(_QUIET_MS)

    def _leave_page(self) -> None:
        if not self.refused:
            self.notices.append("A page did not load, so the browser went back.")
        if len(self._context.pages) > 1:
            self.page.close()
        elif self.page.url == "about:blank":
            self.page.go_forward()
        else:
            self.page.go_back()

    def _watch(self, context: Any) -> None:
        context.set_default_timeout(_ACTION_MS)
        context.set_default_navigation_timeout(_LOAD_MS)
        context.route(lambda url: not self._origins.allow(url), self._refuse)
        context.on("request", self._track_request)
        for ending in ("requestfinished", "requestfailed"):
            context.on(ending, lambda request: self._pending.discard(request))
        context.on("dialog", self._accept)
        context.on("page", lambda page: page.on("download", lambda _: self.notices.append("A download was refused.")))

    def _accept(self, dialog: Any) -> None:
        self.notices.append(f"A dialog was accepted: {one_line(dialog.message, 300)}")
        dialog.accept()

    def _track_request(self, request: Any) -> None:
        self._pending.add(request)
        if request.is_navigation_request() and not self._origins.allow(request.url) and not self._is_framed(request):
            self.refused.append(request.url)

    def _is_framed(self, request: Any) -> bool:
        try:
            return request.frame.parent_frame is not None
        except self.Error:  # A new tab has no frame yet.
            return False

    def _refuse(self, route: Any) -> None:
        if route.request.is_navigation_request():
            route.fulfill(status=204)  # "No content" leaves the page as it is.
        else:
            route.abort()


def first_line(error: Exception) -> str:
    return one_line(str(error).partition("\n")[0], 200)
