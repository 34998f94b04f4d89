"""What later runs outside the sandbox, and so takes no lasting change from a cell."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import cache_from_source, find_spec
from pathlib import Path

from repl_plan._util.folders import is_within, parents_of
from repl_plan.workspace import git
from repl_plan.workspace.restoring import Aside, Content, restore
from repl_plan.workspace.states import Change, is_bytecode

_MCP_CONFIGS = (".mcp.json", ".cursor/mcp.json", ".vscode/mcp.json")
_OUR_PACKAGES = ("repl_plan", "repl_plan_starter", "repl_plan_tui")


@dataclass(frozen=True)
class Protected:
    """Each lies where cells may write. git's hooks and config are known by their names, in any repository."""

    files: list[str]
    """Tools with their modules, and MCP configs with their servers."""
    source: list[str]
    """repl-plan's own, in a checkout."""
    installed: list[str]
    """Python and its packages. They are too many to copy."""

    @classmethod
    def find(cls, folder: str, roots: Sequence[str], host_files: Sequence[str]) -> "Protected":
        def reachable(paths: Iterable[str]) -> list[str]:
            real = {os.path.realpath(path) for path in paths}
            return sorted(path for path in real if is_within(path, roots) and not is_within(folder, [path]))

        installed = reachable(_installed())
        packages = (spec.submodule_search_locations or () for name in _OUR_PACKAGES if (spec := find_spec(name)))
        source = [
            path for path in reachable(path for each in packages for path in each) if not is_within(path, installed)
        ]
        modules = _loaded_modules() if any(path.endswith(".py") for path in host_files) else []
        modules += [cache_from_source(path) for path in (*modules, *host_files) if path.endswith(".py")]
        configs = [f"{folder}/{name}" for name in _MCP_CONFIGS]
        files = reachable([*host_files, *modules, *configs, *git.other_hooks(folder)])
        links = [path for path in (*host_files, *configs) if os.path.islink(path)]
        return cls([path for path in files + links if not is_within(path, installed + source)], source, installed)

    def reason(self, path: str) -> str | None:
        """What the path is, if it is protected."""
        if self.is_environment(path):
            return "part of the environment that repl-plan runs from"
        if git.repository_of_hook(path):
            return "a git hook"
        return "used by a program that runs outside the sandbox" if is_within(path, self.files) else None

    def is_environment(self, path: str) -> bool:
        return is_within(path, [*self.source, *self.installed])

    def put_back(self, changes: Sequence[Change], content: Content, aside: Aside) -> list[str]:
        """Returns the paths that had been changed."""
        changes = _without_moved_repositories(changes)
        configs = [each for each in changes if git.is_config(each.path) and each.after.kind in ("file", "link")]
        mended = [each.path for each in configs if _mend_config(each, content, aside)]
        refused = [each for each in changes if self._is_refused(each)]
        for change in refused:
            if is_bytecode(change.path):  # Python makes it again, and may well have made this one.
                with suppress(OSError):
                    os.unlink(change.path)
        refused = [each for each in refused if not is_bytecode(each.path)]
        above = {parent for each in refused for parent in parents_of(each.path)} - {each.path for each in refused}
        replaced = [each for each in changes if each.path in above and each.before.kind == "folder" != each.after.kind]
        restore(replaced + refused, content, aside)
        return mended + [each.path for each in refused]

    def _is_refused(self, change: Change) -> bool:
        if git.is_hooks_folder(change.path):
            return change.after.kind == "link"
        if repository := git.repository_of_hook(change.path):
            return os.path.lexists(repository)  # Else it went with its whole repository.
        return self.reason(change.path) is not None


def _without_moved_repositories(changes: Sequence[Change]) -> list[Change]:
    """A hook or a config that was only moved with its repository is still the user's own."""
    own = [each for each in changes if git.repository_of_hook(each.path) or git.is_config(each.path)]
    gone = {(each.path.rpartition("/.git/")[2], each.before) for each in own if each.how == "deleted"}
    moved = {each for each in own if each.how == "created" and (each.path.rpartition("/.git/")[2], each.after) in gone}
    return [each for each in changes if each not in moved]


def _mend_config(change: Change, content: Content, aside: Aside) -> bool:
    """Only the settings that run programs go back, so that `git remote add` still works."""
    wanted = git.programs_in(content(change.before.content) or b"")
    present = git.programs_in(Path(change.path).read_bytes()) if change.after.kind == "file" else None
    if present is not None and wanted is not None:
        if present == wanted:
            return False
        git.set_programs(change.path, present, wanted)
        if git.programs_in(Path(change.path).read_bytes()) == wanted:
            return True
    restore([change], content, aside)
    return True


def _installed() -> list[str]:
    paths = sysconfig.get_paths()
    folders = [paths[name] for name in ("stdlib", "platstdlib", "purelib", "platlib", "scripts")]
    return [*folders, f"{sys.prefix}/pyvenv.cfg", site.getusersitepackages()]


def _loaded_modules() -> list[str]:
    files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    return [file for file in files if isinstance(file, str) and "/site-packages/" not in file]
