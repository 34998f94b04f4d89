import pytest
from langchain_core.prompts import PromptTemplate

import repl_plan
from repl_plan import ScriptModel, events
from tests.support import replies


def model(code):
    return ScriptModel(replies(code))


def test_the_runnable_sits_in_a_chain():
    seen = []
    agent = repl_plan.as_runnable(model=model("answer('21')"), output_type=int, on_event=seen.append)
    chain = PromptTemplate.from_template("Count the {things}.") | agent | (lambda count: count * 2)
    assert chain.invoke({"things": "cafés"}) == 42
    assert [event.task for event in seen if isinstance(event, events.RunStarted)] == ["Count the cafés."]


async def test_a_request_adds_inputs_but_changes_no_setting():
    agent = repl_plan.as_runnable(model=model("answer(n * rate)"), inputs={"rate": 10}, task="Convert n.")
    assert await agent.abatch([{"inputs": {"n": 1}}, {"task": "Again.", "inputs": {"n": 2}}]) == [10, 20]
    with pytest.raises(repl_plan.UsageError, match="not 'sandbox'"):
        await agent.ainvoke({"task": "Go.", "sandbox": "off"})


async def test_the_tool_answers_a_tool_call_and_reports_a_failure():
    tool = repl_plan.as_tool(model=ScriptModel(replies(["answer({'total': 3})", "fail('no web search')"])))
    assert list(tool.args) == ["task"]
    message = await tool.ainvoke({"type": "tool_call", "id": "1", "name": tool.name, "args": {"task": "Add."}})
    assert (message.status, message.content) == ("success", '{"total": 3}')
    assert tool.invoke("Search.").endswith("ended as failed: no web search")
