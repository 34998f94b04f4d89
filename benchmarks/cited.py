"""What `Cited` refuses, on SROIE's receipts: `python benchmarks/cited.py check receipts.tar.xz`, or `model`.

The archive has `texts/ID.txt` and `fields.jsonl`. Every other receipt is for tuning, and the rest for scoring.
"""

import json
import random
import re
import tarfile
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

import repl_plan
from repl_plan import Cited
from repl_plan.values.return_types import ReturnType, WrongAnswer

READ_BY_MODEL = 60
TYPES = {"company": ReturnType(Cited[str]), "date": ReturnType(Cited[date]), "total": ReturnType(Cited[Decimal])}
DATE_FORMS = ("%d %m %Y", "%d %m %y", "%Y %m %d", "%d %b %Y", "%d %b %y", "%b %d %Y", "%d %B %Y", "%m %d %Y", "%Y%m%d")
"""The shops are Malaysian, so the day comes first where it can."""


@dataclass(frozen=True)
class Receipt:
    id: str
    text: str
    labels: dict[str, str]

    def value(self, field: str) -> Any:
        """People's label as a value, or None if it is none. This shares no code with the check."""
        label = self.labels.get(field, "")
        if field == "company":
            return label or None
        if field == "total":
            number = re.sub(r"[^-\d.]", "", label)
            return Decimal(number) if number else None
        for form in DATE_FORMS:
            with suppress(ValueError):
                return datetime.strptime(re.sub(r"\W+", " ", label).strip(), form).date()
        return None

    def quote(self, field: str) -> str | None:
        """The label itself, if the text has its characters in a row, apart from spacing."""
        label = self.labels.get(field, "")
        return label if label and "".join(label.split()) in "".join(self.text.split()) else None


def receipts(archive: Path, part: str) -> list[Receipt]:
    with tempfile.TemporaryDirectory() as folder, tarfile.open(archive) as packed:
        packed.extractall(folder, filter="data")
        rows = map(json.loads, Path(folder, "fields.jsonl").read_text(encoding="utf-8").splitlines())
        half = sorted(rows, key=lambda row: row["id"])[part == "scoring" :: 2]
        return [Receipt(row["id"], Path(folder, f"texts/{row['id']}.txt").read_text("utf-8"), row) for row in half]


def comes_out(receipt: Receipt, field: str, value: Any, quote: str) -> bool:
    with suppress(WrongAnswer):
        return bool(TYPES[field].convert({"value": value, "quote": quote}, receipt.text))
    return False


def planted(receipt: Receipt, chance: random.Random) -> Iterator[tuple[str, str, Any]]:
    """The kind of each wrong value, its field, and the value."""
    if total := receipt.value("total"):
        written = str(total)
        for place in (place for place, each in enumerate(written) if each.isdigit()):
            digit = chance.choice("0123456789".replace(written[place], ""))
            yield "a wrong digit in the total", "total", Decimal(written[:place] + digit + written[place + 1 :])
        parts = {written[start:end] for end in range(len(written) + 1) for start in range(end)}
        for part in sorted(part for part in parts if part[0] != "." != part[-1] and part != "-"):
            yield "a part of the total", "total", Decimal(part)
        yield "a flipped sign", "total", -total
    if day := receipt.value("date"):
        for other in (day + timedelta(1), day - timedelta(10), day + timedelta(365)):
            yield "another day", "date", other
        with suppress(ValueError):
            yield "day and year swapped", "date", date(2000 + day.day, day.month, day.year % 100)
        if day.day <= 12:
            is_open = re.fullmatch(r"\W*\d\d?\W\d\d?\W\d+\W*", receipt.labels["date"])
            kind = "day and month swapped, " + ("in a date like 03/04/18" if is_open else "in any other date")
            yield kind, "date", date(day.year, day.day, day.month)
    if company := receipt.value("company"):
        place = chance.choice([place for place, each in enumerate(company) if each.isalpha()])
        letter = chance.choice("AEIOU".replace(company[place], ""))
        yield "a wrong letter in the company", "company", company[:place] + letter + company[place + 1 :]


def is_elsewhere(receipt: Receipt, field: str, value: Any) -> bool:
    """Whether a planted value happens to be in the text, as the cash or a quantity may be."""
    if field == "total":
        found = re.findall(r"(-?)(\d[\d,]*(?:\.\d+)?|\.\d+)(-?)", receipt.text)
        sizes = [(Decimal(digits.replace(",", "")), before + after) for before, digits, after in found]
        return any(value == size or (value == -size and minus) for size, minus in sizes)
    if field == "date":
        words = re.sub(r"\W+", " ", receipt.text).upper()
        return any(f"{value:{form}}".upper() in words for form in DATE_FORMS if form != "%m %d %Y")
    return value in " ".join(receipt.text.split())


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--part", type=click.Choice(["tuning", "scoring"]), default="scoring", show_default=True)
def check(archive: Path, part: str) -> None:
    """With no model: people's values, and wrong ones that are planted."""
    tried, wrong, chance = Counter[str](), Counter[str](), random.Random(0)

    def count(kind: str, is_wrong: bool, example: object) -> None:
        tried[kind] += 1
        wrong[kind] += is_wrong
        if is_wrong and "03/04" not in kind:
            click.echo(f"{kind}: {example}", err=True)

    for receipt in receipts(archive, part):
        for field in TYPES:
            if (quote := receipt.quote(field)) and (value := receipt.value(field)) is not None:
                count(f"refused: a true {field}", not comes_out(receipt, field, value, quote), (receipt.id, quote))
        for kind, field, value in planted(receipt, chance):
            if (quote := receipt.quote(field)) and not is_elsewhere(receipt, field, value):
                invented = f"{value:%d/%m/%Y}" if field == "date" else str(value)
                for name, each in (("honest", quote), ("invented", invented)):
                    is_out = comes_out(receipt, field, value, each)
                    count(f"came out: {kind}; {name} quote", is_out, (receipt.id, value, each))
    for kind in sorted(tried):
        click.echo(f"{kind}: {wrong[kind]} of {tried[kind]}")


@dataclass
class Amount:
    # A `Cited` with no quote. Asked for a bare number, the small model always asks for code.
    value: float


def declared(returns: Any) -> Any:
    def total(receipt: str):
        """The total amount paid. The receipt states it, so it takes no calculation and no code."""

    total.__annotations__["return"] = returns
    return total


def judged(function: Any, receipt: Receipt) -> dict[str, Any]:
    try:
        answer = function(receipt.text)
    except repl_plan.ModelError:
        raise
    except repl_plan.ReplPlanError as error:
        return {"verdict": "refused", "error": str(error)}
    value = answer.value
    return {"verdict": "right" if value == float(receipt.value("total")) else "wrong", "value": value}


@main.command()
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("results", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--model", "spec", default="local", show_default=True)
@click.option("--base-url")
def model(archive: Path, results: Path, spec: str, base_url: str | None) -> None:
    """A model reads each total with and without `Cited`. RESULTS gets a line for each, so a stopped run goes on."""
    replies: list[str] = []

    def hear(event: object) -> None:
        if isinstance(event, repl_plan.events.Replied):
            replies.append(event.text)

    settings = {"model": spec, "base_url": base_url, "max_calls": 1, "max_reply_tokens": 80, "on_event": hear}
    kinds = {"plain": Amount, "cited": Cited[float]}
    functions = {name: repl_plan.function(**settings)(declared(kind)) for name, kind in kinds.items()}
    done = list(map(json.loads, results.read_text().splitlines())) if results.exists() else []
    labelled = [each for each in receipts(archive, "scoring") if each.value("total") is not None]
    sample = random.Random(0).sample(labelled, len(labelled))[:READ_BY_MODEL]
    for name, function in functions.items():  # One after the other, so that requests share their prefix.
        for receipt in sample:
            if not any((row["id"], row["type"]) == (receipt.id, name) for row in done):
                started = time.monotonic()
                replies.clear()
                row = {"id": receipt.id, "type": name, "label": receipt.labels["total"]} | judged(function, receipt)
                done.append(row | {"seconds": round(time.monotonic() - started, 1), "replies": list(replies)})
                with results.open("a") as file:
                    file.write(json.dumps(done[-1]) + "\n")
    for name in kinds:
        own = [row for row in done if row["type"] == name and row["id"] in {each.id for each in sample}]
        verdicts = Counter(row["verdict"] for row in own)
        counts = ", ".join(f"{verdicts[each]} {each}" for each in ("right", "wrong", "refused"))
        for_code = sum(row["verdict"] == "refused" and "NEEDS_CODE" in "".join(row["replies"]) for row in own)
        click.echo(f"{name}: {counts} ({for_code} asked for code), in {sum(row['seconds'] for row in own):.0f} s")


if __name__ == "__main__":
    main()
