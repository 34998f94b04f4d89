"""What a kernel's watchdog runs when the host is killed: `python -m repl_plan.workspace RUN_FOLDER`."""

import sys
from pathlib import Path

from repl_plan.workspace.settling import settle_after_kill

if __name__ == "__main__":
    settle_after_kill(Path(sys.argv[1]), is_session_over=True)
