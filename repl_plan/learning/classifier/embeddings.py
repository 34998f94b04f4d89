"""Texts as vectors, from a small model that runs on the CPU."""

import os
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np

from repl_plan._util.importing import missing_extra
from repl_plan.errors import ReplPlanError

MODEL = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS = "onnx/model_quantized.onnx"
_DIMENSIONS = 384
_CHARACTERS = 4000  # Far more than the 128 tokens that the tokenizer keeps; it would read the whole text first.


def require_extra() -> None:
    if not all(map(find_spec, ("onnxruntime", "tokenizers"))):
        raise missing_extra("classifier")


def embed(texts: Sequence[str], notify: Callable[[str], None]) -> np.ndarray:
    """A row of length 1 for each text, made from its first 128 tokens."""
    require_extra()
    tokenizer, session = _load(notify)
    vectors = np.empty((len(texts), _DIMENSIONS), np.float32)
    # One at a time: the quantised model scales by all that it is given, so company would change a text's vector.
    for row, text in enumerate(texts):
        encoding = tokenizer.encode(text[:_CHARACTERS].encode(errors="replace").decode())  # No lone surrogates.
        ids = np.array([encoding.ids[: sum(encoding.attention_mask)]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors[row] = session.run(None, inputs)[0][0].mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def _load(notify: Callable[[str], None]) -> tuple[Any, Any]:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Its official builds report to their maker by default.
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # A short text gains little from more, and they spin while they wait.
    try:
        session = onnxruntime.InferenceSession(_fetch(_WEIGHTS, notify), options, ["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(_fetch("tokenizer.json", notify))
        # Version 1 encodes only once compiled, and the `train` extra needs an earlier one.
        return getattr(tokenizer, "compile", lambda: tokenizer)(), session
    except Exception as error:  # The three libraries have no base of errors in common.
        raise ReplPlanError(f"cannot load the embedding model {MODEL}: {' '.join(str(error).split())}") from None


def _fetch(name: str, notify: Callable[[str], None]) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if isinstance(cached := try_to_load_from_cache(MODEL, name), str):
        return cached
    notify(f"downloading {name} of the embedding model {MODEL} from Hugging Face")
    with disable_progress_bars():
        return hf_hub_download(MODEL, name)
