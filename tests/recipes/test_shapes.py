import pytest

from repl_plan.recipes.shapes import problem_in, shape_difference, shape_of
from repl_plan.values.encoding import encode_answer


def test_int_and_float_are_one_kind() -> None:
    assert shape_difference(shape_of(3), 2.5) is None


@pytest.mark.parametrize("value", [None, float("nan"), float("inf")])
def test_a_lost_number_is_a_difference(value: float | None) -> None:
    assert shape_difference(shape_of(3), encode_answer(value).data) == "the answer was a number, and is now empty"


def test_keys_that_are_data_are_not_kept() -> None:
    shape = shape_of({"Lyon": 3, "Graz": 4})
    assert shape == {"kind": "record"}
    assert shape_difference(shape, {"Oslo": 1}) is None


def test_a_workbook_keeps_its_sheets_and_columns() -> None:
    shape = shape_of({"Totals": [{"euros": 3}]}, {"Totals", "euros"})
    assert problem_in(shape) is None
    assert shape_difference(shape, {"Totals": []}) is None
    assert shape_difference(shape, {"Sums": []}) == "the answer no longer has Totals"
    assert shape_difference(shape, {"Totals": [{"cents": 3}]}) == "Totals in the answer no longer has the column euros"


@pytest.mark.parametrize("key", ["kind", "columns", "fields", "colour"])
def test_a_bad_edit_is_named(key: str) -> None:
    assert f"answer.{key}" in str(problem_in({key: 3}))
