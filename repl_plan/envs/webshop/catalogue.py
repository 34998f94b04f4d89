"""Looking up products and goals."""

import json
import re
import sqlite3
from pathlib import Path
from random import Random

from repl_plan.envs.webshop.goals import Goal, human_goal, synthetic_goal
from repl_plan.envs.webshop.index import index_of
from repl_plan.envs.webshop.products import Product

MAX_RESULTS = 50

_GOAL_ORDER_SEED = 233  # Upstream's, so that a number means the same goal on the full catalogue.
_MOST_WORDS = 100
_LUCENE_STOP_WORDS = """
    a an and are as at be but by for if in into is it no not of on or such that the their then there these they this to
    was will with
"""
_STOP_WORDS = frozenset(_LUCENE_STOP_WORDS.split())


class ProductCatalogue:
    def __init__(self, data: Path) -> None:
        self._database = sqlite3.connect(index_of(data), check_same_thread=False)

    def search(self, query: str) -> list[Product]:
        """By BM25. Any word may match, and none is an operator."""
        words = [word for word in re.findall(r"[^\W_]+", query.lower()) if word not in _STOP_WORDS][:_MOST_WORDS]
        rows = self._database.execute(
            """SELECT body FROM (SELECT rowid, rank FROM search WHERE search MATCH ? ORDER BY rank LIMIT ?) AS hits
            JOIN products ON id = hits.rowid ORDER BY hits.rank, id""",
            [" OR ".join(f'"{word}"' for word in words) or '""', MAX_RESULTS],
        )
        return [Product(**json.loads(body)) for (body,) in rows]

    def size(self) -> int:
        [(count,)] = self._database.execute("SELECT count(*) FROM products")
        return int(count)

    def product(self, asin: str) -> Product:
        [(body,)] = self._database.execute("SELECT body FROM products WHERE asin = ?", [asin])
        return Product(**json.loads(body))

    def goal_ids(self, kind: str) -> list[int]:
        ids = [key for (key,) in self._database.execute("SELECT id FROM goals WHERE kind = ? ORDER BY id", [kind])]
        Random(_GOAL_ORDER_SEED).shuffle(ids)
        return ids

    def goal(self, key: int) -> Goal:
        [(kind, asin, body)] = self._database.execute("SELECT kind, asin, body FROM goals WHERE id = ?", [key])
        product, row = self.product(asin), json.loads(body)
        return human_goal(product, row) if kind == "human" else synthetic_goal(product, row, Random(f"{asin} goal"))

    def close(self) -> None:
        self._database.close()
