"""What the vectors show without any labels: which items are alike."""

import numpy as np

_NEIGHBOURS = 10
_MOST_CANDIDATES = 10_000
_ROWS_AT_ONCE = 1000


def blocks(rows: np.ndarray) -> list[np.ndarray]:
    """Parts small enough to compare with thousands of vectors at once."""
    return np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)


def smoothed(vectors: np.ndarray) -> np.ndarray:
    """Moves each vector halfway to the mean of its nearest ones, so that a label reaches more of its cluster."""
    candidates = vectors[:: len(vectors) // (_MOST_CANDIDATES + 1) + 1]
    count = min(_NEIGHBOURS, len(candidates) // 100 + 1)  # Among few items, the tenth nearest is not near.
    moved = np.concatenate(
        [
            block + candidates[np.argpartition(block @ candidates.T, -count)[:, -count:]].mean(axis=1)
            for block in blocks(vectors)
        ]
    )
    moved /= np.linalg.norm(moved, axis=1, keepdims=True)
    return moved


def most_novel(candidates: np.ndarray, seen: np.ndarray, count: int) -> list[int]:
    """Picks rows one by one, each the furthest from those seen and those picked."""
    nearness = np.concatenate([(block @ seen.T).max(axis=1, initial=-1) for block in blocks(candidates)])
    picked = []
    for _ in range(min(count, len(candidates))):
        picked.append(row := int(nearness.argmin()))
        np.maximum(nearness, candidates @ candidates[row], out=nearness)
        nearness[row] = np.inf
    return picked
