"""The kernel's process: `python -m repl_plan.kernel.guest CONNECTION_FILE MEMORY_BYTES`."""

import resource
import sys
from contextlib import suppress


def main(connection_file: str, memory: str) -> None:
    with suppress(ValueError):  # The hard limit is already lower, or the system has none (macOS).
        resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))

    from repl_plan.kernel.guest.app import serve

    serve(connection_file)


if __name__ == "__main__":
    main(*sys.argv[1:])
