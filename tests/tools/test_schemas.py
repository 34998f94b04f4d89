import pytest

from repl_plan.tools.schemas import SchemaTool


async def echo(arguments):
    return arguments


def tool(properties, **rest):
    return SchemaTool("find-rows", "Find rows.", {"properties": properties, **rest}, echo)


@pytest.mark.parametrize(
    ("schema", "shown"),
    [
        (True, "x"),
        ({"enum": ["a", 1]}, "x: 'a' | 1"),
        ({"type": ["string", "null"]}, "x: str | None"),
        ({"anyOf": [{"type": "array", "items": {"type": "integer"}}, {"type": "null"}]}, "x: list[int] | None"),
        ({"$ref": "#/$defs/Node"}, "x: {'next': {'next': Any}}"),
        ({"allOf": [{"$ref": "#/definitions/Kind"}]}, "x: 'box'"),
        ({"type": ["array", "null"], "items": {"type": "string", "format": "date"}}, "x: list[str (date)] | None"),
    ],
)
def test_types_read_as_python(schema, shown):
    definitions = {"$defs": {"Node": {"properties": {"next": {"$ref": "#/$defs/Node"}}}}}
    definitions["definitions"] = {"Kind": {"const": "box"}}
    assert tool({"x": schema}, required=["x"], **definitions).signature == f"({shown})"


async def test_names_become_identifiers_and_required_arguments_come_first():
    find = tool({"max-rows": {"type": "integer"}, "from": {"description": "A table."}}, required=["from"])
    assert find.name + find.signature == "find_rows(from_, max_rows: int = None)"
    assert "from_: A table." in find.description
    assert await find.call(["sales"], {"max_rows": 2}) == {"from": "sales", "max-rows": 2}
    assert await find.call(["sales", None], {}) == {"from": "sales"}
    with pytest.raises(TypeError, match="it takes"):
        await find.call(["sales"], {"from_": "costs"})
