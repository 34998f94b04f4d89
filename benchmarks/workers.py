"""`eval` with one worker and with eight, against a slow server: `python benchmarks/workers.py [EPISODES]`."""

import json
import os
import subprocess
import sys
import tempfile
import time

from loopback import FakeOpenAI, Json, python

LATENCY = 0.15
CALLS = 50


class Counter:
    """An episode of fifty actions."""

    def reset(self, *, seed: int | None = None) -> tuple[str, Json]:
        self.count = 0
        return "0", {"task": "Count."}

    def step(self, action: str) -> tuple[str, float, bool, bool, Json]:
        self.count += 1
        return str(self.count), float(self.count == CALLS), self.count == CALLS, False, {}

    def close(self) -> None:
        pass


def reply(request: Json) -> str:
    time.sleep(LATENCY)
    return python("act('next')")


def seconds(url: str, episodes: int, workers: int) -> float:
    command = [sys.executable, "-m", "repl_plan", "eval", f"{__file__}:Counter", "--json", "--max-turns", str(CALLS)]
    command += ["--model", "openai:fake", "--base-url", url, "--limit", str(episodes), "--workers", str(workers)]
    with tempfile.TemporaryDirectory() as home:
        started = time.monotonic()
        done = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"REPL_PLAN_HOME": home})
        elapsed = time.monotonic() - started
    summary = json.loads(done.stdout)
    assert (summary["successes"], summary["model_calls"]) == (episodes, episodes * CALLS), summary
    return elapsed


def main(episodes: str = "16") -> None:
    with FakeOpenAI(reply) as server:
        one, eight = (seconds(server.url, int(episodes), workers) for workers in (1, 8))
    print(f"{episodes} episodes: {one:.1f} s with one worker, {eight:.1f} s with eight: {one / eight:.1f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
