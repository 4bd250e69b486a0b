"""NumPy arrays on disk: mapped for reading, streamed for writing, never unpickled."""

import tokenize
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from numpy.lib import format as npy
from numpy.typing import DTypeLike

from wne_core.errors import WneError

_STEP = 2**20


def open_array(path: Path, kinds: str, ndim: int, remedy: str) -> np.ndarray:
    """Map an array whose dtype is of one of the NumPy ``kinds``, read-only."""
    try:
        array = np.asarray(npy.open_memmap(path, "r"))
    except (ValueError, SyntaxError, TypeError, OverflowError, tokenize.TokenError) as error:
        raise WneError(f"{path}: not a whole .npy file of numbers ({error}); {remedy}") from None
    if array.dtype.kind not in kinds or array.ndim != ndim:
        expected = "integers" if "f" not in kinds else "numbers"
        raise WneError(f"{path}: holds {array.ndim}-dimensional {array.dtype}, not {ndim}-d {expected}; {remedy}")
    return array


def check_rows(path: Path, array: np.ndarray, valid: Callable[[np.ndarray], np.ndarray], fault: str) -> None:
    """Raise for the first row that has an element which is not ``valid``."""
    step = max(1, _STEP // max(1, array[:1].size))
    for start in range(0, len(array), step):
        good = valid(array[start : start + step])
        if not good.all():
            row, *column = np.argwhere(~good)[0]
            raise WneError(f"{path}: row {start + row}: {array[start + row][tuple(column)]} {fault}")


def write_array(path: Path, blocks: Iterable[np.ndarray], dtype: DTypeLike, row_shape: tuple[int, ...] = ()) -> int:
    """Write blocks of rows as one array, and return its length."""
    rows = 0
    with path.open("wb") as file:

        def write_header() -> None:  # NumPy pads a header so that the length can grow in place
            header = {"descr": npy.dtype_to_descr(np.dtype(dtype)), "fortran_order": False}
            npy.write_array_header_1_0(file, header | {"shape": (rows, *row_shape)})

        write_header()
        for block in blocks:
            file.write(np.ascontiguousarray(block, dtype).data)
            rows += len(block)
        file.seek(0)
        write_header()
    return rows
