"""The agent with a LangChain tool, as a step of a chain, and as a tool itself."""

from langchain_core.prompts import PromptTemplate
from langchain_core.tools import tool

import repl_plan


@tool
def population(town: str) -> int:
    """How many people live in a town."""
    return {"Eastwick": 12_000, "Norbury": 30_500}[town]


question = PromptTemplate.from_template("How many people live in {towns} together?")
chain = question | repl_plan.as_runnable(tools=[population], output_type=int) | "{:,} people".format
print(chain.invoke({"towns": "Eastwick and Norbury"}))

analyst = repl_plan.as_tool("analyst", tools=[population])  # Any LangChain agent can be given this.
print(analyst.invoke({"task": "How many people live in Eastwick?"}))
