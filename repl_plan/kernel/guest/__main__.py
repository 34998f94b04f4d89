"""The kernel's process: `python -m repl_plan.kernel.guest CONNECTION_FILE`, with its bounds in a file beside that."""

import gc
import json
import resource
import sys
from contextlib import suppress
from pathlib import Path

from repl_plan._util.importing import collector_paused
from repl_plan.kernel.guest.rules import Rules
from repl_plan.kernel.protocol import BOUNDS_FILE


def main(connection_file: str) -> None:
    bounds = json.loads(Path(connection_file).with_name(BOUNDS_FILE).read_bytes())
    with suppress(ValueError):  # The hard limit is already lower, or the system has none (macOS).
        resource.setrlimit(resource.RLIMIT_DATA, (bounds["memory"], bounds["memory"]))
    rules = Rules(**bounds["rules"]) if bounds["rules"] else None
    if rules and bounds["has_landlock"]:
        from repl_plan.kernel.guest.confine import confine

        confine(rules)

    with collector_paused():
        from repl_plan.kernel.guest.app import serve
        from repl_plan.kernel.guest.marks import Marks
        from repl_plan.kernel.side_channel import KernelEnd

        gc.freeze()  # The libraries stay for good, so neither the collector nor a flush need walk them.

    serve(connection_file, Marks(rules, KernelEnd(bounds["side_channel"]), has_landlock=bounds["has_landlock"]))


if __name__ == "__main__":
    main(sys.argv[1])
