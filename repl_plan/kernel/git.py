"""The part of the user's git settings that cells get. The rest may hold credentials."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from repl_plan._util.folders import absolute

_HARMLESS = r"^(user\.(name|email)|init\.defaultbranch|safe\.directory|core\.(autocrlf|eol|quotepath|excludesfile))$"
_SECONDS = 5


def git_settings(folder: Path) -> tuple[str, list[str]]:
    """The text of a global config file, and the files that it names."""
    settings = git_config("--global", "--includes", "--get-regexp", _HARMLESS, folder=folder) or []
    usual = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "git" / "ignore"
    ignored = absolute(dict(settings).get("core.excludesfile") or usual)
    files = [str(ignored)] if os.path.isfile(ignored) else []  # noqa: PTH113
    settings += [("core.excludesfile", files[0] if files else os.devnull), ("core.attributesfile", os.devnull)]
    return "".join(_entry(*each) for each in settings), files


def git_config(*arguments: str, given: bytes = b"", folder: str | Path = "/") -> list[tuple[str, str]] | None:
    """The settings that `git config` prints, or None if it fails.

    Only the system's own git runs here, outside the sandbox: PATH may lead to a folder that cells can write.
    """
    if git := shutil.which("git", path=f"{os.defpath}:/usr/local/bin"):
        command = [git, "config", "--null", *arguments]
        with suppress(OSError, subprocess.SubprocessError):
            done = subprocess.run(command, cwd=folder, input=given, capture_output=True, timeout=_SECONDS, check=True)
            entries = (entry.partition("\n") for entry in os.fsdecode(done.stdout).split("\0") if entry)
            return [(key, value if has_value else "true") for key, has_value, value in entries]
    return None


def _entry(key: str, value: str) -> str:
    section, _, name = key.partition(".")
    quoted = value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'[{section}]\n{name} = "{quoted}"\n'
