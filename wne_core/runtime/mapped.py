"""A reference to an array in a file, which is how large arrays reach the workers of a cluster."""

from dataclasses import dataclass
from typing import Literal

import numpy as np


@dataclass(frozen=True)
class Mapped:
    path: str
    offset: int
    dtype: np.dtype
    shape: tuple[int, ...]
    mode: Literal["r", "c"]

    @staticmethod
    def of(array: np.ndarray, *, flush: bool) -> "Mapped | None":
        """The reference to a contiguous view of a mapped file, or None. Other machines need it to be flushed.

        A writable array opens as a private copy, so that no task can change what another reads.
        """
        file: object = array
        while isinstance(file, np.ndarray) and isinstance(file.base, np.ndarray):
            file = file.base
        if not isinstance(file, np.memmap) or not array.flags.c_contiguous:
            return None
        if flush and file.mode == "r+":
            file.flush()
        offset = file.offset + array.ctypes.data - file.ctypes.data
        return Mapped(str(file.filename), offset, array.dtype, array.shape, "c" if array.flags.writeable else "r")

    def open(self) -> np.ndarray:
        return np.asarray(np.memmap(self.path, self.dtype, self.mode, self.offset, self.shape))
