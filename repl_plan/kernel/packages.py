"""`--with PACKAGE`: packages for the kernel, installed by the host and cached."""

import asyncio
import hashlib
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from repl_plan import folders
from repl_plan.errors import UsageError
from repl_plan.text import one_line


async def install(packages: Sequence[str], notify: Callable[[str], None]) -> Path:
    """One folder for each set of packages, so that pip resolves them together."""
    key = hashlib.sha256(repr((sys.version, sorted(set(packages)))).encode()).hexdigest()[:16]
    target = folders.cache() / "packages" / key
    if not target.is_dir():
        notify(f"installing {', '.join(packages)} for the kernel (once)")
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as staging:
            await _pip_install(packages, Path(staging) / "packages")
            with suppress(OSError):  # Another run came first.
                (Path(staging) / "packages").rename(target)
    return target


async def _pip_install(packages: Sequence[str], target: Path) -> None:
    command = [sys.executable, "-P", "-m", "pip", "install", "--quiet", "--no-input", "--target", str(target)]
    pip = await asyncio.create_subprocess_exec(
        *command, "--", *packages, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.STDOUT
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
