"""``checkpoint-KEY.bin``: an unfinished ``embed``. KEY is a hash of its inputs and settings, which fix the shapes.

The file holds the loss of every step, the weights, and a hash of each.
"""

import os
from pathlib import Path

import numpy as np
import xxhash

from wne_core.runtime.temporary import temporary

_PARTIAL = ".partial-checkpoint"


class CheckpointFile:
    """The checkpoint of the run that has this ``identity``."""

    def __init__(self, workdir: Path, *identity: object) -> None:
        self.path = workdir / f"checkpoint-{xxhash.xxh3_64_hexdigest(repr(identity).encode())}.bin"

    def save(self, losses: np.ndarray, weights: np.ndarray) -> None:
        with temporary(self.path.with_name(_PARTIAL)) as partial:
            with partial.open("wb") as file:
                file.writelines((losses.data, weights.data, _digest(losses, weights)))
            os.replace(partial, self.path)

    def load(self, losses: np.ndarray, weights: np.ndarray) -> bool:
        """Fill the arrays, and say whether the file was there and whole. If it was not, they are left as zeros."""
        if not self.path.exists():
            return False
        with self.path.open("rb") as file:
            file.readinto(losses.data)
            file.readinto(weights.data)
            if file.read() == _digest(losses, weights):
                return True
        losses[:] = 0
        weights[:] = 0
        return False


def remove_checkpoints(workdir: Path) -> None:
    """Remove the checkpoints of all runs, and no file of the user's that merely has a similar name."""
    any_key = "[0-9a-f]" * 16
    for path in (*workdir.glob(f"checkpoint-{any_key}.bin"), workdir / _PARTIAL):
        path.unlink(missing_ok=True)


def _digest(losses: np.ndarray, weights: np.ndarray) -> bytes:
    return xxhash.xxh3_64_digest(losses.data) + xxhash.xxh3_64_digest(weights.data)
