"""``text.npy``: the corpus as code points."""

from pathlib import Path

import numpy as np

from wne_core.errors import WneError
from wne_core.formats.npy import check_rows, open_array
from wne_core.limits import MAX_CHARACTERS
from wne_core.text.codepoints import LINE_END, UNICODE_SIZE
from wne_core.text.normaliser import is_white

_ALLOWED = ~is_white(np.arange(UNICODE_SIZE + 1))
_ALLOWED[[0x2423]], _ALLOWED[0xD800:0xE000], _ALLOWED[UNICODE_SIZE] = True, False, False


def read_text(path: Path, *, trusted: bool = False) -> np.ndarray:
    """Map the text. Every character is checked, unless the file is ``trusted`` to be as wne wrote it."""
    text = open_array(path, "ui", 1, "run wne count again")
    if len(text) > MAX_CHARACTERS:
        raise WneError(f"{path}: more than {MAX_CHARACTERS:,} characters; split the corpus")
    if not trusted:
        fault = "is not a character of text; use Unicode code points, with 10 for a line end and 9251 for white space"
        check_rows(path, text, lambda codes: _ALLOWED.take(codes.astype(np.int64), mode="clip"), fault)
    if len(text) < 2 or text[-1] != LINE_END:
        raise WneError(f"{path}: empty, or its last element is not a line end; end every line in 10")
    return text
