"""From blocks of raw lines to the code points of ``text.npy``."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from wne_core.errors import WneError
from wne_core.formats.corpus import CorpusReader
from wne_core.formats.npy import write_array
from wne_core.limits import MAX_CHARACTERS
from wne_core.runtime.pool import Pool
from wne_core.runtime.progress import Progress
from wne_core.runtime.resources import require_disk, require_memory
from wne_core.text.codepoints import LINE_END, SPACE, decode, line_starts, split_lines
from wne_core.text.normaliser import Normaliser
from wne_core.text.pieces import sample

SMALL_CORPUS = 100_000
_BYTES_PER_CHARACTER = 30


class SeenLines:
    """The 64-bit hashes of the lines so far, in a few sorted runs."""

    def __init__(self, pool: Pool) -> None:
        self.pool, self.repeats = pool, 0
        self.runs: list[np.ndarray] = []

    def only_new(self, codes: np.ndarray) -> np.ndarray:
        """``codes`` without the lines that came before."""
        lengths = np.diff(line_starts(codes))
        hashes, first = np.unique(decode(codes).hash().to_numpy(), return_index=True)
        for run in self.runs:
            new = run.take(np.searchsorted(run, hashes), mode="clip") != hashes
            hashes, first = hashes[new], first[new]
        while self.runs and len(self.runs[-1]) <= len(hashes):
            run = self.runs.pop()
            hashes = np.concatenate((run, hashes), out=self.pool.zeros(len(run) + len(hashes), np.uint64))
            hashes.sort()
        if len(hashes):
            self.runs.append(hashes)
        keep = np.zeros(len(lengths), np.bool_)
        keep[first] = True
        self.repeats += len(keep) - len(first)
        return codes[np.repeat(keep, lengths)]


def write_text(
    path: Path, files: Sequence[Path], reader: CorpusReader, normaliser: Normaliser, pool: Pool, *, dedupe: bool
) -> list[str]:
    """Write the normalised text, with no blank line. Returns notes on what was passed over."""
    size = sum(file.stat().st_size for file in files if file.is_file())
    if size > 4 * MAX_CHARACTERS:
        raise WneError(f"{files[0]}: more than {MAX_CHARACTERS:,} characters; split the corpus")
    require_disk(path.parent, 2 * size)
    seen = SeenLines(pool)

    def raw() -> Iterator[str]:
        for file in files:
            for block in filter(None, reader.blocks(file)):
                require_memory(file, _BYTES_PER_CHARACTER * len(block), pool.memory, "break its longest line")
                yield block

    def normalised() -> Iterator[np.ndarray]:
        with Progress("reading", None) as progress:
            for codes in pool.map(_normalise, raw(), normaliser):
                progress.advance(len(codes))
                yield seen.only_new(codes) if dedupe else codes

    if not write_array(path, normalised(), np.uint32):
        raise WneError(f"{files[0]}: holds no text; give a corpus with a post or paragraph on each line")
    counts = {"damaged lines skipped": reader.bad_lines, "lone surrogates read as spaces": reader.surrogates}
    return [f"{count:,} {what}" for what, count in (counts | {"repeated lines dropped": seen.repeats}).items() if count]


def doubts(text: np.ndarray) -> Iterator[str]:
    """Signs that this text is not what wne is for."""
    if len(text) < SMALL_CORPUS:
        yield f"is too small to learn much from ({len(text):,} characters); words need 100,000, vectors millions"
    codes = sample(text, 2**18)
    thai, han_or_kana = (codes >> 7) == 0xE00 >> 7, (codes >= 0x3040) & (codes < 0xA000)
    spaced = codes[1:] == SPACE
    if any(
        spaced[script[:-1]].sum() > max(5, share * script.sum()) for script, share in ((han_or_kana, 0.3), (thai, 0.15))
    ):
        yield "looks already segmented, and its spaces will be learnt as boundaries; --strip-spaces removes them"


def _normalise(block: str, normaliser: Normaliser) -> np.ndarray:
    codes = normaliser.text(split_lines(block))
    ends = codes == LINE_END
    blank = ends & np.append(True, ends[:-1])
    return codes[~blank] if blank.any() else codes
