"""False stops and planted drift, on the scoring half of a folder of CSV tables: `drift.py DATA`."""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from repl_plan.kernel.guest.profiles import profile_of
from repl_plan.kernel.guest.readers.delimited import table_in_text
from repl_plan.recipes.drift import differences, to_keep


def planted(table: Any, named: list[str]) -> Iterator[tuple[str, Any]]:
    first = table.columns[0]
    yield "renamed", table.rename(columns={first: "another"})
    yield "moved", table[[*table.columns[1:], first]]
    yield "emptied", table.assign(**{str(first): None})
    yield "repeated rows", table.iloc[list(range(len(table))) * 2]
    for name in table.select_dtypes("number").columns[-1:]:
        yield "100 times", table.assign(**{str(name): table[name] * 100})
        yield "flipped sign", table.assign(**{str(name): -table[name]})
        yield "kilograms to pounds", table.assign(**{str(name): table[name] * 2.2})
    if named and table.isin(named).any(axis=None):
        yield "respelled value", table.replace(named[0], named[0].swapcase())


def main(data: Path) -> None:
    paths = sorted(data.rglob("*.csv"))
    random.Random(0).shuffle(paths)
    stops = defaultdict(list)
    for path in paths[len(paths) // 2 :]:
        reading = table_in_text(path.read_text(encoding="utf-8"))
        if not reading or len(table := reading.value) < 12:
            continue
        half = len(table) // 2
        mixed = table.sample(frac=1, random_state=0)
        before, now = mixed[:half], mixed[half:]
        words = before.select_dtypes(exclude="number").stack().value_counts().index
        named = [word for word in words if isinstance(word, str) and word != word.swapcase()][:1]
        trials = [("false stop: random sample", before, now), ("false stop: next slice", table[:half], table[half:])]
        trials += [(kind, before, changed) for kind, changed in planted(now, named)]
        for kind, old, new in trials:
            stops[kind].append(bool(differences("table", to_keep(profile_of(old, named)), profile_of(new, named))))
    for kind, results in stops.items():
        print(f"{kind}: {sum(results)} of {len(results)} stopped")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
