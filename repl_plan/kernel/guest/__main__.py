"""The kernel's process: `python -m repl_plan.kernel.guest CONNECTION_FILE`, with its bounds in a file beside that."""

import gc
import json
import resource
import sys
from contextlib import suppress
from pathlib import Path

from repl_plan._util.importing import collector_paused
from repl_plan.kernel.protocol import BOUNDS_FILE


def main(connection_file: str) -> None:
    bounds = json.loads(Path(connection_file).with_name(BOUNDS_FILE).read_bytes())
    with suppress(ValueError):  # The hard limit is already lower, or the system has none (macOS).
        resource.setrlimit(resource.RLIMIT_DATA, (bounds["memory"], bounds["memory"]))
    if bounds["sandbox"]:
        from repl_plan.kernel.guest.confine import confine

        confine(**bounds["sandbox"])

    with collector_paused():
        from repl_plan.kernel.guest.app import serve

        gc.freeze()  # The libraries stay for good, so neither the collector nor a flush need walk them.

    serve(connection_file)


if __name__ == "__main__":
    main(sys.argv[1])
