"""The shop as an environment. A seed picks the goal."""

import re
from typing import Any

from repl_plan._util.folders import absolute
from repl_plan._util.text import one_line
from repl_plan.envs.base import Start, Step, TextEnvironment
from repl_plan.envs.webshop.catalogue import MAX_RESULTS, ProductCatalogue
from repl_plan.envs.webshop.pages import DetailsPage, HomePage, ItemPage, ReceiptPage, ResultsPage
from repl_plan.envs.webshop.reward import reward
from repl_plan.errors import UsageError

MAX_ACTIONS = 200
INSTRUCTIONS = "Actions: search[words], and click[label] for any label in brackets. click[Buy Now] ends the episode."

_SPLITS = {
    "human": ("human", slice(None)),
    "test": ("human", slice(500)),
    "dev": ("human", slice(500, 1500)),
    "train": ("human", slice(1500, None)),
    "synthetic": ("synthetic", slice(None)),
}


class WebShop(TextEnvironment):
    def __init__(self, split: str = "test", *, data: str = ".", page_size: int = 3, paging: bool = True) -> None:
        if split not in _SPLITS:
            raise UsageError(f"WebShop's splits are {', '.join(_SPLITS)}, not {split!r}")
        if not isinstance(page_size, int) or not 1 <= page_size <= MAX_RESULTS:
            raise UsageError(f"WebShop's page_size is a number from 1 to {MAX_RESULTS}, not {page_size!r}")
        if not isinstance(paging, bool):
            raise UsageError(f"WebShop's paging is true or false, not {paging!r}")
        self._page_size, self._paging = page_size, paging
        self._catalogue = ProductCatalogue(absolute(data))
        self.scoring_note = f"This catalogue has {self._catalogue.size():,} products; the paper's has 1.18 million."
        self._kind, part = _SPLITS[split]
        self._goals = self._catalogue.goal_ids(self._kind)[part]
        self.episodes = len(self._goals)
        if not self._goals:
            self.close()
            raise UsageError(f"the catalogue in {data} has no goals in the split {split}")

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        self._goal = self._catalogue.goal(self._goals[(seed or 0) % self.episodes])
        self._page: HomePage | ResultsPage | ItemPage | DetailsPage = HomePage(self._goal.text)
        return self._page.text(), {
            "task": self._goal.text,
            "instructions": INSTRUCTIONS,
            "max_actions": MAX_ACTIONS,
            "show_observation": False,  # Code reads a page, and hands a child the part that it needs.
            "kind": self._kind,
        }

    def step(self, action: str) -> Step:
        command = re.fullmatch(r"(search|click|think)\[(.*)\]", action.strip(), re.S | re.I)
        if command is None:
            return _invalid(f"write search[words] or click[label], not {one_line(action)!r}")
        verb, argument = command[1].lower(), command[2].strip()
        if verb == "think":
            return "OK.", 0, False, False, {}
        if verb == "click":
            return self._click(argument)
        self._page = ResultsPage(
            HomePage(self._goal.text), self._catalogue.search(argument), self._page_size, self._paging
        )
        return self._page.text(), 0, False, False, {}

    def close(self) -> None:
        self._catalogue.close()

    def _click(self, label: str) -> Step:
        page = {name.lower(): target for name, target in self._page.links().items()}.get(label.lower())
        if page is None:
            return _invalid(f"this page has no [{one_line(label)}]")
        if isinstance(page, ReceiptPage):
            product = page.item.product
            score = reward(self._goal, product, product.price, page.item.chosen.values())
            return f"Your score (min 0.0, max 1.0): {round(score, 4)}", score, True, False, {"success": score == 1}
        chose_option = isinstance(page, ItemPage) and isinstance(self._page, ItemPage)
        self._page = page
        return f"You have clicked {label}." if chose_option else page.text(), 0, False, False, {}


def _invalid(reason: str) -> Step:
    return f"Invalid action: {reason}.", 0, False, False, {}
