"""The answers that functions gave, and people's corrections of them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from repl_plan.pool.database import Database

Giver = Literal["person", "model", "code", "classifier"]
"""Only a person's and a model's own are served again. The others are kept to be reviewed."""


@dataclass(frozen=True, kw_only=True)
class Function:
    name: str
    contract: str
    description: str
    returns: str
    schema: dict[str, Any] | None
    """Of its answers, unless JSON cannot hold them."""


@dataclass(frozen=True, kw_only=True)
class Answer:
    contract: str
    key: str
    giver: Giver
    model: str = ""
    argument: str
    """For people: a text as it is, and anything else as JSON or as its preview."""
    data: str | None
    """The arguments as JSON, if they are short and plain."""
    value: Any
    run: str
    """The run that met these arguments, and whose removal erases this."""


def argument_text(data: str) -> str:
    return str(json.loads(data)) if data.startswith('"') else data


class Answers:
    """Callers put their writes in one transaction."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def put_function(self, domain: str, function: Function, run: str) -> None:
        row = domain, function.contract, function.name, run, json.dumps(vars(function))
        self._db.rows("INSERT OR REPLACE INTO functions VALUES (?, ?, ?, ?, ?)", *row)

    def functions(self, domain: str | None, name: str | None = None) -> list[tuple[str, Function]]:
        """Each contract with its domain, the one that ran last first."""
        query = """SELECT domain, body FROM functions
            WHERE domain = coalesce(?, domain) AND name = coalesce(?, name) ORDER BY rowid DESC"""
        return [(its, Function(**self._db.loads(body))) for its, body in self._db.rows(query, domain, name)]

    def put(self, domain: str, answers: Iterable[Answer]) -> None:
        for each in answers:
            row = domain, each.contract, each.giver, each.model, each.key, each.run, json.dumps(vars(each))
            self._db.rows("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?)", *row)

    def find(self, domain: str, contract: str, model: str, key: str) -> Answer | None:
        found = self._select("AND giver = 'model' AND model = ? AND key = ?", domain, contract, model, key)
        return found[0] if found else None

    def of_model(self, domain: str, contract: str, model: str, limit: int) -> list[Answer]:
        """The newest first."""
        clause = "AND giver = 'model' AND model = ? ORDER BY rowid DESC LIMIT ?"
        return self._select(clause, domain, contract, model, limit)

    def corrections(self, domain: str, contract: str) -> list[Answer]:
        return self._select("AND giver = 'person' ORDER BY rowid", domain, contract)

    def standing(self, domain: str, contract: str) -> list[Answer]:
        """For each argument its correction, or else its latest answer."""
        every = self._select("ORDER BY giver = 'person', rowid", domain, contract)
        return list({answer.key: answer for answer in every}.values())

    def erase_run(self, run: str) -> int:
        """Returns how many corrections went with it."""
        givers = self._db.rows("DELETE FROM answers WHERE recording = ? RETURNING giver", run)
        self._db.rows("UPDATE functions SET recording = NULL WHERE recording = ?", run)
        self._db.rows("""DELETE FROM functions WHERE recording IS NULL AND NOT EXISTS (
            SELECT 1 FROM answers WHERE (domain, contract) = (functions.domain, functions.contract))""")
        return givers.count(("person",))

    def erase_function(self, domain: str, name: str) -> None:
        contracts = self._db.rows(
            "DELETE FROM functions WHERE domain = ? AND name = ? RETURNING contract", domain, name
        )
        for (contract,) in contracts:
            self._db.rows("DELETE FROM answers WHERE domain = ? AND contract = ?", domain, contract)

    def _select(self, clause: str, *values: object) -> list[Answer]:
        rows = self._db.rows(f"SELECT body FROM answers WHERE domain = ? AND contract = ? {clause}", *values)
        return [Answer(**self._db.loads(body)) for (body,) in rows]
