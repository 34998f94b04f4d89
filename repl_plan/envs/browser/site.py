"""A web site as an environment."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import urljoin

from repl_plan._util.text import one_line
from repl_plan.envs.base import Start, Step, TextEnvironment
from repl_plan.envs.browser.origins import Origins
from repl_plan.envs.browser.outline import Outline
from repl_plan.envs.browser.window import Window, first_line
from repl_plan.errors import UsageError

MAX_ACTIONS = 500
ACTIONS = "click [id], type [id] [text], select [id] [option], press [key], scroll [up|down], back, goto [url]"
INSTRUCTIONS = f"A page is lines of `[id] [role] [name]`. Actions: {ACTIONS}."

_ACTION = re.compile(r"(\w+) *(?:\[(\d{1,9})\])? *(?:\[(.*)\])?", re.S)
# A clickable span has no role, so the tree would merge it into the text around it.
_NAME_CLICKABLE_SPANS = """root => {
    const points = element => getComputedStyle(element).cursor === "pointer";
    for (const span of root.querySelectorAll("span:not([role])"))
        if (points(span) && !points(span.parentElement)) span.setAttribute("role", "link");
}"""


class InvalidAction(Exception):
    pass


class Site(TextEnvironment):
    def __init__(self, url: str = "", *, allow: str | Sequence[str] = (), chromium: str | None = None) -> None:
        if not url:
            raise UsageError("give the page to start on, as in --env browser:https://example.com")
        self._url = url
        self._origins = Origins([url, *(map(str.strip, allow.split(",")) if isinstance(allow, str) else allow)])
        self.window = Window(self._origins, chromium)
        self._document: object = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        self.window.open(self._url)
        return self.observe(), {
            "task": "",
            "instructions": INSTRUCTIONS,
            "max_actions": MAX_ACTIONS,
            "show_observation": False,  # A page may be longer than the model's whole context.
            "judges": False,
            "live": True,
        }

    def step(self, action: str) -> Step:
        window = self.window
        window.refused.clear()
        window.notices.clear()
        problem = None
        try:
            self._perform(action.strip())
        except (InvalidAction, window.Error) as error:
            problem = first_line(error)
        window.settle()
        if window.refused:
            problem = f"{one_line(window.refused[0])} is outside this site, and the user has not allowed it"
        complaints = [f"Invalid action {one_line(action)!r}: {problem.rstrip('.')}."] if problem else []
        return "\n".join([*complaints, *window.notices, self.observe()]), 0, False, False, {}

    def close(self) -> None:
        self.window.close()

    def observe(self) -> str:
        return f"url: {self.window.page.url}\n{self.outline()}"

    def outline(self) -> str:
        try:
            return self._outline_once()
        except self.window.Error:  # The page moved on while we read it.
            self.window.settle()
            return self._outline_once()

    def _outline_once(self) -> str:
        page = self.window.page
        if (document := page.evaluate("performance.timeOrigin")) != self._document:
            self._document, self._outline = document, Outline()
        if not (root := page.locator("body").first).count():  # As in an image or an XML file.
            return ""
        root.evaluate(_NAME_CLICKABLE_SPANS)
        return "\n".join(self._outline.lines(root.aria_snapshot_json(mode="ai", timeout=30_000)))

    def _perform(self, action: str) -> None:
        page = self.window.page
        parts = _ACTION.fullmatch(action)
        match (parts[1].lower(), parts[2], parts[3]) if parts else None:
            case "click", str(element), None:
                self.window.click(self._element(element))
            case "type", str(element), str(text):
                self._element(element).fill(text)
            case "select", str(element), str(option):
                self._select(self._element(element), option)
            case ("press", None, str(key)) | ("press", str(key), None):
                page.keyboard.press(key)
            case "scroll", None, "up" | "down" as way:
                page.evaluate("sign => scrollBy(0, sign * innerHeight)", 1 if way == "down" else -1)
            case "back", None, None:
                if not self.window.go_back():
                    raise InvalidAction("this is the first page")
            case "goto", None, str(address):
                self._go_to(address)
            case _:
                raise InvalidAction(f"use {ACTIONS}")

    def _element(self, element: str) -> Any:
        reference = self._outline.reference(int(element))
        if not (reference and (found := self.window.page.locator(f"aria-ref={reference}")).count()):
            raise InvalidAction(f"this page has no element [{element}]")
        if found.is_disabled():
            raise InvalidAction(f"element [{element}] is disabled")
        return found

    def _select(self, field: Any, option: str) -> None:
        if option not in field.evaluate("field => [...(field.options ?? [])].map(option => option.label)"):
            raise InvalidAction(f"that element has no option {one_line(option)!r}")
        field.select_option(label=option)

    def _go_to(self, address: str) -> None:
        try:
            url = urljoin(self.window.page.url, address)
        except ValueError:
            raise InvalidAction("that is not an address") from None
        if self._origins.allow(url):
            self.window.page.goto(url)
        else:
            self.window.refused.append(url)
