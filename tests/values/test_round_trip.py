"""What a cell passes is what the tool gets."""

import datetime
import enum
import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image
from pydantic import BaseModel

from repl_plan.values.decoding import decode
from repl_plan.values.encoding import NotData, encode_answer, encode_result, encode_typed
from repl_plan.values.tags import as_python

seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck])


class Size(enum.Enum):
    SMALL = 0
    LARGE = "large"


@dataclass
class Box:
    content: object


class Crate(BaseModel):
    content: object


def without_fold(moment):
    """With no time zone it means nothing."""
    return moment.replace(fold=0)


TEXT = st.lists(st.sampled_from("a1 _é\n\0😀"), max_size=4).map("".join)
CLASSES = {kind.__name__: kind for kind in (Size, Box, Crate)}
TAG_LIKE = st.sampled_from(["__date__", "__dict__", "__image__"])
KEYS = st.one_of(TEXT, TAG_LIKE, st.integers(), st.dates(), st.tuples(st.integers(), TEXT), st.none())
SCALARS = st.one_of(
    *(
        KEYS,
        st.booleans(),
        st.floats(),
        st.decimals(),
        st.fractions(),
        st.binary(),
        st.uuids(),
        st.times().map(without_fold),
    ),
    *(st.timedeltas(), st.datetimes().map(without_fold), st.sampled_from([*Size, Path("a b/é.txt"), 1 - 2j])),
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.one_of(
        *(st.lists(inner), st.lists(inner).map(tuple), st.dictionaries(KEYS, inner), st.frozensets(KEYS, max_size=1)),
        *(inner.map(Box), inner.map(lambda content: Crate(content=content))),
    ),
    max_leaves=12,
)
PLAIN = st.recursive(
    st.one_of(st.none(), st.booleans(), st.integers(), st.floats(), TEXT),
    lambda inner: st.lists(inner) | st.dictionaries(TEXT | TAG_LIKE, inner),
    max_leaves=8,
)


def on_the_wire(data):
    return json.loads(json.dumps(data, allow_nan=False))


def crossed(value):
    return decode(on_the_wire(encode_typed(value)), CLASSES)


@seeded
@given(VALUES)
def test_an_argument_keeps_its_value_and_its_type(value):
    assert repr(crossed(value)) == repr(value)
    assert as_python(encode_typed(value))


@seeded
@given(PLAIN)
def test_a_plain_result_arrives_as_it_is(value):
    assert repr(decode(on_the_wire(encode_result(value).data))) == repr(value)


def test_values_that_a_repr_would_not_tell_apart():
    paris = pd.Timestamp("2030-10-27 01:30:00.000000001Z").tz_convert("Europe/Paris")
    for value in (-(7**9_000), {1, 2}, paris, paris.floor("s", ambiguous=False).to_pydatetime()):
        assert (crossed(value), type(crossed(value))) == (value, type(value))
    assert str(crossed(paris).tzinfo) == "Europe/Paris"
    assert repr(crossed(np.eye(2, dtype="int8"))) == repr(np.eye(2, dtype="int8"))
    assert crossed(Image.new("RGB", (2, 1), "red")).getpixel((1, 0)) == (255, 0, 0)
    assert decode(encode_typed([Box(Size.LARGE)])) == [{"content": "large"}]


def sales():
    return pd.DataFrame(
        {
            "city": ["Graz", None, "Lyon"],
            "n": pd.array([2**60 + 1, None, 3], "Int64"),
            "price": [1.5, np.nan, np.inf],
            "day": pd.to_datetime(["2030-01-02", None, "2030-07-03"]).tz_localize("Europe/Paris"),
            "wait": pd.to_timedelta(["1h", None, "2D"]),
            "month": pd.period_range("2030-01", periods=3, freq="M"),
            "size": pd.Categorical(["s", "l", None], ["s", "m", "l"], ordered=True),
            "fee": [Decimal("1.10"), None, datetime.date(2030, 1, 1)],
        }
    )


def test_a_table_keeps_its_labels_and_column_types():
    table = sales()
    grouped = table.groupby(["city", "month"]).agg({"price": ["sum", "max"]})
    for each in (table, table.set_index("city"), table.iloc[:0], table[["n", "n"]].iloc[::-1], grouped):
        pd.testing.assert_frame_equal(crossed(each), each)
    pd.testing.assert_series_equal(crossed(table["size"]), table["size"])


def test_a_table_as_an_answer_has_every_row_and_label():
    def plain(value):
        return on_the_wire(encode_answer(value).data)

    first, missing, _ = plain(sales())
    assert list(first.values()) == ["Graz", 2**60 + 1, 1.5, "2030-01-02T00:00:00+01:00", "PT1H", "2030-01", "s", "1.10"]
    assert missing == dict.fromkeys(first) | {"month": "2030-02", "size": "l"}
    years = pd.DataFrame({"index": [5, 6]}, index=[2030, 2031])
    assert plain(years) == [{"index.1": 2030, "index": 5}, {"index.1": 2031, "index": 6}]
    assert plain(years["index"]) == {"2030": 5, "2031": 6}
    assert plain(years.dtypes) == {"index": "int64"}
    assert plain(pd.Series([5, 6])) == [5, 6]
    assert plain(pd.Series([5, 6], ["a", "a"])) == [{"index": "a", "value": 5}, {"index": "a", "value": 6}]
    summed = pd.DataFrame({"k": ["a"], "v": [1]}).groupby("k").agg({"v": ["sum", "max"]})
    assert plain(summed) == [{"k": "a", "v / sum": 1, "v / max": 1}]
    assert plain(np.array(["2030-01-02"], "datetime64[ns]")) == ["2030-01-02T00:00:00"]
    assert plain({1: "a", "1": "b"}) == [[1, "a"], ["1", "b"]]


def test_a_database_row_keeps_its_names_and_a_long_time_is_in_days():
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        assert encode_answer(database.execute("SELECT 1 id, 2 id").fetchall()).data == [{"id": 1, "id.1": 2}]
    assert encode_answer([datetime.timedelta(400, 60), datetime.timedelta(-365)]).data == ["P400DT1M", "-P365D"]


def test_what_is_no_data_is_named_or_refused():
    (loop := []).append(loop)
    assert encode_answer([object(), 1]).unknown == ["object"]
    assert encode_result(iter([b"a", b"\xff"])).data == ["a", {"__bytes__": "/w=="}]
    for encode, value, said in [
        (encode_answer, {"rows": map(str, [1])}, "iterator"),
        (encode_answer, loop, "holds itself"),
        (encode_typed, [print], "builtin_function_or_method"),
    ]:
        with pytest.raises(NotData, match=said):
            encode(value)
