"""The two files of the TensorBoard embedding projector."""

from pathlib import Path

import numpy as np
import polars as pl

from wne_core.text.pieces import slices


def metadata_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}.metadata.tsv")


def write_projector(path: Path, metadata: Path, labels: pl.DataFrame, vectors: np.ndarray, rows: np.ndarray) -> None:
    """The vectors have no header. The metadata has two columns, and therefore has one; it knows no quoting."""
    with path.open("wb") as file:
        for part in slices(len(rows), 2**14):
            pl.DataFrame(vectors[rows[part]], orient="row").write_csv(file, separator="\t", include_header=False)
    labels.select("word", pl.col("count").fill_null(0)).write_csv(metadata, separator="\t", quote_style="never")
