import pytest

from repl_plan import ScriptModel
from repl_plan.chat import Reply
from repl_plan.errors import ModelError, UsageError
from repl_plan.models.specs import load_model
from tests.models.asking import request


async def test_a_list_is_used_in_order_until_it_runs_out():
    model = ScriptModel({"main": ["one", "two"]})
    assert [await model.complete(request()) for _ in range(2)] == [Reply("one"), Reply("two")]
    with pytest.raises(ModelError, match="ran out of replies for 'main'"):
        await model.complete(request())


async def test_a_string_is_used_every_time():
    model = ScriptModel({"child": "same"})
    assert [(await model.complete(request(repl="child"))).text for _ in range(3)] == ["same"] * 3


async def test_a_description_is_the_name_and_uses_no_reply():
    model = ScriptModel({"child": ["cell"]})
    assert (await model.complete(request(repl="child", purpose="description"))).text == "child"
    assert (await model.complete(request(repl="child"))).text == "cell"


async def test_a_file_starts_from_its_top_each_time_it_is_loaded(tmp_path):
    file = tmp_path / "script.json"
    file.write_text('{"main": ["é"]}', encoding="utf-16")
    for _ in range(2):
        assert (await load_model(f"script:{file}", notify=print).complete(request())).text == "é"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot read"),
        ('{\n"main": oops}', "line 2"),
        ("[]", "must map REPL names"),
        ('{"main": [1]}', "'main' must be a string or a list"),
        ('{"main": null}', "'main' must be a string or a list"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, content, cause):
    file = tmp_path / "script.json"
    if content:
        file.write_text(content)
    with pytest.raises(UsageError, match=cause):
        load_model(f"script:{file}", notify=print)
