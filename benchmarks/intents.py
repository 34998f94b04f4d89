"""Banking77 and CLINC150 as vectors and people's labels, read from an archive and embedded once."""

import csv
import io
import json
import tarfile
import tempfile
from pathlib import Path

import numpy as np

from repl_plan.learning.classifier.embeddings import embed

CACHE = Path(tempfile.gettempdir(), "repl-plan-intents")


def load(archive: Path, name: str, split: str) -> tuple[np.ndarray, np.ndarray]:
    """`split` is "train", which the figures use, or "test", on which the classifier's constants were chosen."""
    cached = CACHE / f"{name}-{split}.npz"
    if not cached.exists():
        with tarfile.open(archive) as files:
            texts, labels = zip(*{"banking": _banking, "clinc": _clinc}[name](files, split), strict=True)
        CACHE.mkdir(exist_ok=True)
        np.savez(cached, vectors=embed(texts, print), labels=np.unique(labels, return_inverse=True)[1])
    with np.load(cached) as saved:
        return saved["vectors"], saved["labels"]


def _banking(files: tarfile.TarFile, split: str) -> list[tuple[str, str]]:
    rows = csv.DictReader(io.TextIOWrapper(files.extractfile(f"banking77/{split}.csv"), "utf-8", newline=""))
    return [(row["text"], row["category"]) for row in rows]


def _clinc(files: tarfile.TarFile, split: str) -> list[tuple[str, str]]:
    """The label is one of the ten domains."""
    rows, domains = (json.load(files.extractfile(f"clinc150/{name}.json")) for name in ("data_full", "domains"))
    domain_of = {intent: domain for domain, intents in domains.items() for intent in intents}
    chosen = rows["train"] if split == "train" else rows["val"] + rows["test"]
    return [(text, domain_of[intent]) for text, intent in chosen]
