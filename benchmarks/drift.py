"""False stops and planted drift on real tables: `python benchmarks/drift.py DATA [--tuning]`.

DATA is a folder of CSV files, half of which are for tuning. Each table is cut in two, and each part is given as CSV
text. The recipe's code is taken to name the table's most common word.
"""

import argparse
import csv
import io
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from pathlib import Path

from repl_plan.kernel.guest.profiles import profile_of
from repl_plan.recipes.drift import differences, to_keep

Rows = list[list[str]]
"""The first is the header."""

FEWEST_ROWS = 12
SAMPLES = 5
NUMBER = re.compile(r"-?\d+(\.\d+)?")


def profile(rows: Rows, named: list[str]) -> dict:
    csv.writer(text := io.StringIO()).writerows(rows)
    return profile_of(text.getvalue(), named)


def changed(rows: Rows, column: int, change: Callable[[str], str]) -> Rows:
    return [rows[0], *([*row[:column], change(row[column]), *row[column + 1 :]] for row in rows[1:])]


def with_dates(rows: Rows, form: str, seed: int) -> Rows:
    """Few of these tables have dates in digits, so a column of them is added."""
    chance = random.Random(seed)
    days = (date(2030, 1, 1) + timedelta(chance.randrange(365)) for _ in rows)
    return [[*rows[0], "day"], *([*row, day.strftime(form)] for row, day in zip(rows[1:], days, strict=False))]


def planted(old: Rows, new: Rows, word: str, chance: random.Random) -> Iterator[tuple[str, Rows, Rows]]:
    columns = range(len(new[0]))
    any_one = chance.choice(columns)
    yield "a renamed column", old, [[*new[0][:any_one], "another", *new[0][any_one + 1 :]], *new[1:]]
    yield "a moved column", old, [[*row[1:], row[0]] for row in new]
    yield "an emptied column", old, changed(new, any_one, lambda _: "")
    yield "repeated rows", old, [*new, *new[1:]]
    yield "day and month swapped", with_dates(old, "%d/%m/%Y", 1), with_dates(new, "%m/%d/%Y", 2)
    if numeric := [each for each in columns if all(NUMBER.fullmatch(row[each]) for row in old[1:] + new[1:])]:
        column = chance.choice(numeric)
        for kind, factor in (("100 times", 100), ("a thousandth", 0.001), ("a flipped sign", -1), ("pounds", 2.2)):
            yield kind, old, changed(new, column, lambda cell, factor=factor: f"{float(cell) * factor:.4f}")
        with_cents = [changed(each, column, lambda cell: f"{float(cell):.2f}") for each in (old, new)]
        yield "a decimal comma", with_cents[0], changed(with_cents[1], column, lambda cell: cell.replace(".", ","))
    if any(word in row for row in new[1:]):
        others = (("in another case", word.swapcase()), ("with a typo", word + word[-1]), ("as another word", "Quux"))
        for kind, other in others:
            yield f"a named value {kind}", old, [new[0], *([other if c == word else c for c in row] for row in new[1:])]
    yield "half of the rows lost", old, new[: len(new) // 2 + 1]


def trials(path: Path) -> Iterator[tuple[str, list[str]]]:
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file, escapechar="\\")
    if len(rows) < FEWEST_ROWS or any(len(row) != len(header) for row in rows):
        return
    chance, half = random.Random(path.name), len(rows) // 2
    mixed = chance.sample(rows, len(rows))
    old, new = [header, *mixed[:half]], [header, *mixed[half:]]
    words = Counter(cell for row in old[1:] for cell in row if cell != cell.swapcase())
    named = [word for word, _ in words.most_common(1)]
    if profile(old, named)["kind"] != "table in a text":
        return
    pairs = [("false stops on a random sample", old, new)]
    pairs.append(("false stops on the next slice", [header, *rows[:half]], [header, *rows[half:]]))
    for number in range(1, SAMPLES):
        other = random.Random(number).sample(rows, len(rows))
        pairs.insert(0, (pairs[0][0], [header, *other[:half]], [header, *other[half:]]))
    for kind, before, now in [*pairs, *planted(old, new, "".join(named) or "?", chance)]:
        found = differences("the table", to_keep(profile(before, named)), profile(now, named))
        yield kind, [each.text for each in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true", help="use the other half, and print each false stop")
    arguments = parser.parse_args()
    paths = sorted(arguments.data.rglob("*.csv"))
    random.Random(0).shuffle(paths)
    stops = defaultdict(list)
    for path in paths[: len(paths) // 2] if arguments.tuning else paths[len(paths) // 2 :]:
        unplanted: list[str] = []
        for kind, found in trials(path):
            if kind.startswith("false") and found and arguments.tuning:
                print(kind, path.name, found)
            unplanted = found if kind.endswith("random sample") else unplanted
            # A stop that comes without the drift too is no catch.
            stops[kind].append(bool(found if kind.startswith("false") else set(found) - set(unplanted)))
    for kind, results in stops.items():
        print(f"| {kind} | {sum(results)} of {len(results)} |")


if __name__ == "__main__":
    main()
