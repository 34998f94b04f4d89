"""MiniWoB++, by Liu, Guu, Pasupat, Shi and Liang: small web tasks that judge themselves, served on loopback."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from repl_plan._util.importing import import_extra
from repl_plan.envs.base import Start, Step
from repl_plan.envs.browser.site import INSTRUCTIONS, InvalidAction, Site
from repl_plan.errors import UsageError

MAX_ACTIONS = 30
DEFAULT_TASKS = (
    "click-button,click-link,click-checkboxes,click-option,click-dialog,"
    "click-tab,choose-list,enter-text,enter-password,login-user"
)

# A page's own time limit is meant for people. It must be lifted before the start.
_BEGIN = """seed => {
    Math.seedrandom(seed);
    core.setDataMode("train");
    core.EPISODE_MAX_TIME = 3600000;
    core.startEpisodeReal();
}"""
# On some pages the task comes with fields that give the answer away.
_TASK = "() => { const said = core.getUtterance(); return said.utterance ?? said }"
_HIDE_SCORING = "#query, #reward-display, #click-canvas, #sync-task-cover { display: none !important }"


class MiniWob(Site):
    def __init__(self, tasks: str = DEFAULT_TASKS, *, chromium: str | None = None) -> None:
        """Seeds go through the tasks in turn."""
        pages = Path(import_extra("miniwob", extra="browser").__path__[0]) / "html"
        self._tasks = tasks.split(",")
        if unknown := set(self._tasks) - {page.stem for page in pages.glob("miniwob/*.html")}:
            raise UsageError(f"MiniWoB++ has no task {unknown.pop()!r}; the names are those in {pages / 'miniwob'}")
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=pages))
        self._address = f"http://127.0.0.1:{self._server.server_port}"
        try:
            super().__init__(self._address, chromium=chromium)
        except UsageError:
            self._server.server_close()
            raise
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        name = self._tasks[(seed or 0) % len(self._tasks)]
        self.window.open(f"{self._address}/miniwob/{name}.html")
        page = self.window.page
        page.wait_for_function("window.core && core.cover_div")
        page.evaluate(_BEGIN, seed or 0)
        page.wait_for_function("WOB_TASK_READY")
        task = page.evaluate(_TASK)
        page.add_style_tag(content=_HIDE_SCORING)
        return self.observe(), {"task": task, "instructions": INSTRUCTIONS, "max_actions": MAX_ACTIONS, "kind": name}

    def step(self, action: str) -> Step:
        observation, *_ = super().step(action)
        is_over, reward = self.window.page.evaluate("[window.WOB_DONE_GLOBAL, window.WOB_RAW_REWARD_GLOBAL]")
        if is_over:
            return "The task is over.", reward, True, False, {"success": reward == 1}
        return observation, 0, False, False, {}

    def close(self) -> None:
        super().close()
        self._server.shutdown()
        self._server.server_close()

    def _go_to(self, address: str) -> None:
        raise InvalidAction("this task has only one page")

    def observe(self) -> str:
        return self.outline()  # The address holds a port that differs each time.


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass
