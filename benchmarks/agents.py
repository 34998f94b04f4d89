"""One task on one agent, as its own docs set it up: `python agents.py AGENT`, with the job as JSON on stdin.

It runs in that agent's environment, so it imports nothing until it knows which.
"""

import json
import sys
from typing import Any

Job = dict[str, Any]


def repl_plan(job: Job) -> object:
    from repl_plan import solve

    settings = {"max_turns": job["steps"], "concurrency": job["concurrency"], **job.get("settings", {})}
    return solve(
        job["task"], inputs=job["inputs"], model=f"openai:{job['model']}", base_url=job["url"], **settings
    ).answer


def smolagents(job: Job) -> object:
    from smolagents import CodeAgent, OpenAIServerModel

    model = OpenAIServerModel(job["model"], api_base=job["url"], api_key="none")
    common = {"tools": [], "model": model, "verbosity_level": -1, "executor_kwargs": {"timeout_seconds": None}}
    team = [CodeAgent(**common, name="judge", description="Judges one review.")] if job.get("delegates") else []
    imports = ["csv", "io", "json", *["pandas"] * job.get("reads_tables", False)]
    agent = CodeAgent(**common, managed_agents=team, max_steps=job["steps"], additional_authorized_imports=imports)
    return agent.run(job["task"], additional_args=job["inputs"])


def rlms(job: Job, **environment: Any) -> object:
    from rlm import RLM

    server = {"model_name": job["model"], "base_url": job["url"], "api_key": "none"}
    agent = RLM(backend_kwargs=server, max_iterations=job["steps"], **environment)
    return agent.completion(job["inputs"] or job["task"], root_prompt=job["task"]).response


def rlms_kernel(job: Job) -> object:
    return rlms(job, environment="ipython", environment_kwargs={"kernel_mode": "subprocess"})


if __name__ == "__main__":
    agent = {each.__name__: each for each in (repl_plan, smolagents, rlms, rlms_kernel)}[sys.argv[1]]
    print("\n" + json.dumps(agent(json.load(sys.stdin)), default=str))
