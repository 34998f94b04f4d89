"""`--with PACKAGE`: packages for the kernel, installed by the host and cached."""

import asyncio
import hashlib
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from repl_plan._util import folders
from repl_plan._util.text import one_line
from repl_plan.errors import ReplPlanError, UsageError
from repl_plan.settings import is_local_package


async def install(packages: Sequence[str], notify: Callable[[str], None]) -> Path:
    """One folder for each set of packages, so that pip resolves them together."""
    key = hashlib.sha256(repr((sys.version, sorted(set(map(_identity, packages))))).encode()).hexdigest()[:16]
    target = folders.cache() / "packages" / key
    try:
        if not target.is_dir():
            notify(f"installing {', '.join(packages)} for the kernel (once)")
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=target.parent) as staging:
                await _pip_install(packages, Path(staging) / "packages")
                with suppress(OSError):  # Another run came first.
                    (Path(staging) / "packages").rename(target)
    except OSError as error:
        raise ReplPlanError(f"--with: cannot install into {target.parent}: {error.strerror}") from None
    return target


def _identity(package: str) -> str:
    """A path may mean another file in another folder, or once the wheel is built again."""
    with suppress(OSError):
        if is_local_package(package):
            return f"{Path(package).resolve()} {Path(package).stat().st_mtime_ns}"
    return package


def _installer() -> list[str]:
    if find_spec("pip"):
        return [sys.executable, "-P", "-m", "pip", "install", "--no-input"]
    if uv := shutil.which("uv"):  # The environments that uv makes have no pip.
        return [uv, "pip", "install", "--python", sys.executable]
    raise ReplPlanError("--with needs pip or uv; `python -m ensurepip` adds pip")


async def _pip_install(packages: Sequence[str], target: Path) -> None:
    command = [*_installer(), "--quiet", "--target", str(target), "--", *packages]
    pip = await asyncio.create_subprocess_exec(
        *command, stdin=asyncio.subprocess.DEVNULL, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.STDOUT
    )
    try:
        output, _ = await pip.communicate()
    finally:
        if pip.returncode is None:
            pip.kill()
            await pip.wait()
    if pip.returncode:
        lines = output.decode(errors="replace").strip().splitlines()
        reason = next((line for line in reversed(lines) if line.lower().startswith("error")), "".join(lines[-1:]))
        raise UsageError(f"--with {' '.join(packages)}: {one_line(reason, 200)}")
