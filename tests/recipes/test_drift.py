import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd
import pytest

from repl_plan.kernel.guest.profiles import profile_of
from repl_plan.recipes.drift import Difference, differences, names_in, problem_in, to_keep

NAMED = ["Lyon", "Graz"]
WEEK = pd.DataFrame({"city": ["Lyon", "Graz", "Lyon"], "euros": [12, 30, 8], "day": ["13/01/2030"] * 3})


def compare(before: Any, now: Any) -> list[Difference]:
    expected = to_keep(profile_of(before, NAMED))
    assert problem_in(expected) is None
    return differences("tickets", expected, profile_of(now, NAMED))


def test_an_ordinary_week_passes() -> None:
    assert compare(WEEK, WEEK.assign(euros=[50, 3, 21], day="02/02/2030")) == []
    assert names_in(profile_of(WEEK, NAMED)) == {"city", "euros", "day"}


@pytest.mark.parametrize(
    "change",
    [{"euros": WEEK.euros * 100}, {"euros": -WEEK.euros}, {"euros": None}, {"city": "Oslo"}, {"day": "01/20/2030"}],
)
def test_drift_in_values_is_seen_in_frames_text_and_sheets(change: dict[str, Any]) -> None:
    now = WEEK.assign(**change)
    for pair in (WEEK, now), (WEEK.to_csv(index=False), now.to_csv(index=False)), ({"a": WEEK}, {"a": now}):
        assert [each.is_structural for each in compare(*pair)] == [False]


def test_a_moved_column_is_structural() -> None:
    assert compare(WEEK, WEEK[["euros", "city", "day"]]) == [
        Difference("tickets has the column euros where city was", True)
    ]


def test_a_rename_does_not_hide_a_unit() -> None:
    now = WEEK.assign(euros=WEEK.euros * 100).rename(columns={"euros": "cents"})
    assert [each.is_structural for each in compare(WEEK, now)] == [True, False]


def test_the_newest_file_of_a_folder_or_glob_is_compared(tmp_path: Path) -> None:
    WEEK.to_csv(tmp_path / "1.csv", index=False)
    expected = to_keep(profile_of(tmp_path, NAMED))
    WEEK.assign(euros=WEEK.euros * 100).to_csv(tmp_path / "2.csv", index=False)
    for value in tmp_path, sorted(tmp_path.iterdir()):
        [difference] = differences("weeks", expected, profile_of(value, NAMED))
        assert "100 times as large" in difference.text


def test_a_database_is_read(tmp_path: Path) -> None:
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        WEEK.to_sql("sales", database, index=False)
    assert names_in(profile_of(tmp_path / "a.db", NAMED)) == {"sales", *WEEK}
    assert profile_of(tmp_path / "gone.csv", NAMED) == {"kind": "unreadable"}
