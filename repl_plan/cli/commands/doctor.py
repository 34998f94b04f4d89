"""`repl-plan doctor`."""

import click

from repl_plan.cli import options
from repl_plan.cli.display.terminal import put


@click.command(epilog="Example: repl-plan doctor --model openai:gpt-5.4-mini")
@options.model_options
def doctor(model: str | None, base_url: str | None) -> int:
    """Check the model, kernel, sandbox, pool, browser and extras. The model gets one short request."""
    from repl_plan.cli.diagnosis import diagnose

    has_failed = False
    for finding in diagnose(model, base_url):
        put(f"{finding.state:5} {finding.part:8} {finding.detail}")
        has_failed |= finding.state == "FAIL"
    return int(has_failed)
