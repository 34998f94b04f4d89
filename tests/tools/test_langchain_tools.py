from langchain_core.tools import BaseTool, Tool, tool

from tests.support import play


@tool
def add(a: int, b: int = 1) -> int:
    """Add two numbers."""
    return a + b


@tool("is-long")
async def is_long(words: list[str]) -> bool:
    """Async only."""
    return len(words) > 2


class Clock(BaseTool):
    name: str = "clock"
    description: str = "Takes nothing."

    def _run(self):
        return {"hour": 9}


def test_every_kind_of_langchain_tool():
    shout = Tool("shout", str.upper, "Takes one string.")
    played = play(
        "add('many')",
        "answer([add(2), add(2, b=5), is_long(['a']), clock(), shout('hi'), parallel(add, [1, 2])])",
        tools=[add, is_long, Clock(), shout],
    )
    assert played.answer == [3, 7, False, {"hour": 9}, "HI", [2, 3]]
    assert "add raised ValidationError" in played.cells()[0].error
    assert "add(a: int, b: int = 1): Add two numbers." in played.prompts()[0]
    assert "is_long(words: list[str])" in played.prompts()[0]
