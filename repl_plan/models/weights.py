"""A local model's weights: downloaded once, quantised once, and kept in the cache folder."""

import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

from repl_plan._util import folders
from repl_plan.errors import ModelError, UsageError

# Repositories often hold training logs too, and other copies of the weights.
_WANTED = re.compile(
    r"model[\w.-]*\.safetensors|merges\.txt|chat_template\.(jinja|json)"
    r"|(\w*config|tokenizer|vocab|added_tokens|special_tokens_map|model\.safetensors\.index)\.json"
)
_HUB_ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_USE_A_SERVER = (
    "run it in Ollama and use --model ollama:NAME, or in llama.cpp and use --model openai:NAME --base-url URL"
)
_SECONDS_FOR_THE_HUB = 5

Check = Callable[[Path], None]


def quantised_folder(source: str) -> Path:
    """Where the quantised copy of a hub ID or an absolute folder belongs. If it exists, it is whole."""
    identity = [source, _engine_version()]
    identity += [f"{file.name} {file.stat().st_size} {file.stat().st_mtime_ns}" for file in _weights_on_disk(source)]
    digest = hashlib.sha256("\n".join(identity).encode()).hexdigest()[:12]
    return folders.cache() / "models" / f"{Path(source).name}-{digest}"


def fetch(source: str, notify: Callable[[str], None], check: Check | None = None) -> Path:
    """The folder of a model's original files. `check` sees config.json before any weights are downloaded."""
    if not _weights_on_disk(source):
        return download(source, notify, check)
    if check:
        check(Path(source, "config.json"))
    return Path(source)


def _weights_on_disk(source: str) -> list[Path]:
    """Empty for a hub ID."""
    if not Path(source).is_dir():
        if not _HUB_ID.fullmatch(source):
            raise UsageError(f"{source} is neither a folder nor a Hugging Face ID")
        return []
    files = sorted(Path(source).glob("*.safetensors"))
    if not files or not Path(source, "config.json").exists():
        raise UsageError(f"{source} must hold config.json and the weights as .safetensors files")
    return files


def prepare(source: str, folder: Path, notify: Callable[[str], None]) -> None:
    """Make `folder`, unless another process gets there first."""
    from filelock import FileLock, Timeout

    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(f"{folder}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        notify(f"waiting for another process to prepare {source}")
        lock.acquire()
    try:
        if not folder.exists():
            original = fetch(source, notify, check=lambda config: _check_architecture(source, config))
            notify(f"quantising {source} into {folder}; this is done once, and can take a few minutes")
            _quantise(original, folder)
    finally:
        lock.release()


def download(hub_id: str, notify: Callable[[str], None], check: Check | None = None) -> Path:
    """The model's folder in the Hugging Face cache. The hub is asked only if that is not whole."""
    if folder := cached(hub_id):
        if check:
            check(folder / "config.json")
        return folder
    try:
        return _download_missing(hub_id, notify, check)
    except UsageError:
        raise
    except Exception as error:  # Each major version of the client has another HTTP library, with its own errors.
        held = held_bytes(hub_id) if any(file.stat().st_size for file in _partial_files(hub_id)) else 0
        kept = f" (the next run goes on after {size(held)})" if held else ""
        cause = str(error).partition("\n")[0]  # The rest is advice for the client's own callers.
        raise ModelError(f"cannot get {hub_id} from Hugging Face{kept}: {cause}") from None


def cached(hub_id: str) -> Path | None:
    """Only a whole model counts. A download may have broken off, and other programs leave parts in the cache."""
    from huggingface_hub import try_to_load_from_cache

    if not isinstance(config := try_to_load_from_cache(hub_id, "config.json"), str):
        return None
    folder = Path(config).parent
    index = folder / "model.safetensors.index.json"
    shards = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else ["model.safetensors"]
    is_whole = all((folder / name).exists() for name in {"tokenizer.json", "tokenizer_config.json", *shards})
    return folder if is_whole else None


def is_served(hub_id: str) -> bool:
    """A hub may describe a model and still refuse its weights."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, model_info

    try:
        names = [file.rfilename for file in model_info(hub_id, timeout=_SECONDS_FOR_THE_HUB).siblings or ()]
        shard = next(name for name in names if name.endswith(".safetensors"))
        get_hf_file_metadata(hf_hub_url(hub_id, shard), timeout=_SECONDS_FOR_THE_HUB)
    except Exception:
        return False
    return True


def held_bytes(hub_id: str) -> int:
    """Of this model in the Hugging Face cache, whole or not."""
    return sum(file.stat().st_size for file in _blobs(hub_id).glob("*"))


def free_bytes(hub_id: str) -> int:
    """On the disk of that cache. What it holds of this model counts as free."""
    return held_bytes(hub_id) + shutil.disk_usage(next(each for each in _blobs(hub_id).parents if each.exists())).free


def _blobs(hub_id: str) -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, f"models--{hub_id.replace('/', '--')}", "blobs").absolute()


def _partial_files(hub_id: str) -> list[Path]:
    return list(_blobs(hub_id).glob("*.partial"))


def _download_missing(hub_id: str, notify: Callable[[str], None], check: Check | None) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, model_info

    # Not snapshot_download, which needs the tree listing that some mirrors lack.
    names = [file.rfilename for file in model_info(hub_id).siblings or () if _WANTED.fullmatch(file.rfilename)]
    if not any(name.endswith(".safetensors") for name in names):
        raise UsageError(f"{hub_id} has no weights in safetensors form")
    if check:
        check(Path(hf_hub_download(hub_id, "config.json")))
    files = [hf_hub_download(hub_id, name, dry_run=True) for name in names]
    missing = [file for file in files if file.will_download]
    shards = [file.filename for file in missing if file.filename.endswith(".safetensors")]
    about = {name: get_hf_file_metadata(hf_hub_url(hub_id, name)) for name in shards}
    sizes = {each.etag: each.size or 0 for each in about.values()}
    for partial in _partial_files(hub_id):
        if partial.stat().st_size > sizes.get(partial.stem, 0):  # Of another revision, or too long ever to be whole.
            partial.unlink()
    held = sum(file.stat().st_size for file in _partial_files(hub_id))
    if (total := sum(file.file_size or 0 for file in missing) - held) > 0:
        notify(f"downloading {'the rest of ' if held else ''}{hub_id} from Hugging Face: {size(total)}")
    progress = _progress_notices(total, notify)
    for name in shards:
        _download_resumably(hub_id, name, about[name], progress)
    paths = [hf_hub_download(hub_id, name, tqdm_class=progress) for name in names]
    return Path(paths[0]).parent


def _download_resumably(hub_id: str, name: str, about: Any, progress: Any) -> None:
    """Into the cache, where the client then finds it. The client itself discards a download that breaks off."""
    from filelock import FileLock
    from huggingface_hub import hf_hub_url
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    if not re.fullmatch("[0-9a-f]{64}", digest := about.etag or ""):  # Only a large file is named by its SHA-256.
        return
    blob, partial = _blobs(hub_id) / digest, _blobs(hub_id) / f"{digest}.partial"
    blob.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{partial}.lock"):
        if blob.exists():
            return
        with partial.open("ab+") as file:
            options: dict[str, Any] = {"resume_size": file.tell(), "expected_size": about.size}
            http_get(hf_hub_url(hub_id, name), file, headers=build_hf_headers(), tqdm_class=progress, **options)
            file.seek(0)
            is_whole = hashlib.file_digest(file, "sha256").hexdigest() == digest
        if not is_whole:
            partial.unlink()
            raise ModelError(f"{name} arrived damaged, so the next run downloads it again")
        partial.rename(blob)


def _progress_notices(total: int, notify: Callable[[str], None]) -> Any:
    """A progress bar class that gives a notice at each tenth of the total, and draws nothing."""
    from huggingface_hub.utils.tqdm import tqdm

    received = 0.0

    class Progress(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            nonlocal received
            before, received = received, min(received + (n or 0), total)
            if total and 10 * received // total > 10 * before // total:
                notify(f"downloaded {size(received)} of {size(total)}")

    return Progress


def _check_architecture(source: str, config: Path) -> None:
    """The engine lists its architectures nowhere, so it is offered a model that has nothing but a name for one."""
    from mistralrs import Runner, Which

    if not (architectures := json.loads(config.read_bytes()).get("architectures")):
        return
    with tempfile.TemporaryDirectory() as empty:
        for name in ("tokenizer.json", "tokenizer_config.json", "model.safetensors"):
            Path(empty, name).write_text("{}")
        Path(empty, "config.json").write_text(json.dumps({"architectures": architectures}))
        try:
            Runner(which=Which.Plain(model_id=empty), token_source="none")  # type: ignore[arg-type]
        except ValueError as error:
            if re.match(r"Unsupported .* model class", str(error)):
                raise UsageError(
                    f"the local engine cannot load {source}, whose architecture is {architectures[0]}: {_USE_A_SERVER}"
                ) from None


def _quantise(original: Path, folder: Path) -> None:
    from mistralrs import ModelDType, Runner, Which

    partial = Path(f"{folder}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    config = json.loads((original / "config.json").read_bytes())
    # By default the weights are widened to 32 bits, and the engine hangs if it then runs short of memory.
    is_narrow = "bfloat16" in (config.get("torch_dtype"), config.get("dtype"))
    dtype = ModelDType.BF16 if is_narrow else ModelDType.Auto
    which = Which.Plain(model_id=str(original), write_uqff=str(partial / "model.uqff"), dtype=dtype)
    # Q4K works in blocks of 256. For other widths the engine's fallback is four times slower than Q8_0.
    quantisation = "Q8_0" if config.get("hidden_size", 0) % 256 else "Q4K"
    Runner(which=which, in_situ_quant=quantisation, token_source="none")  # type: ignore[arg-type]
    partial.rename(folder)


def _engine_version() -> str:
    try:
        return metadata.version("mistralrs")
    except metadata.PackageNotFoundError:
        raise UsageError(
            f"a local model needs mistralrs, which is not installed and has no build for Intel Macs: {_USE_A_SERVER}"
        ) from None


def size(count: float) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"
